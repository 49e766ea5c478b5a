import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Box, Button, Group, Menu, TextInput } from '@mantine/core';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { capitalised, END_REASONS } from '@greenroom/wording';
import { ofAgent } from '../api/agents.ts';
import { api, queryClient } from '../api/client.ts';
import { useSuites, type Scenario } from '../api/suites.ts';
import { GapNotices } from '../conversation/gap-notices.tsx';
import { Transcript } from '../conversation/transcript.tsx';
import { useDraft, type Field } from '../form/field.ts';
import { Form } from '../form/form.tsx';
import { ChoiceField } from '../form/inputs.tsx';
import { MappingField } from '../form/value-field.tsx';
import { Columns } from '../ui/columns.tsx';
import { Empty } from '../ui/empty.tsx';
import { Failure } from '../ui/failure.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Notice } from '../ui/notice.tsx';
import { Panel } from '../ui/panel.tsx';
import { useShownAgent } from './agent-layout.tsx';
import { VersionField } from './version-field.tsx';

const ROUTE = '/agents/$agentId/playground';

/** The chat whose id is in the URL. If there is none, sending a message starts one. */
function useChat(agentId: string, options: Schemas['ChatOptions']) {
  const navigate = useNavigate({ from: ROUTE });
  const { chat: openId } = useSearch({ from: ROUTE });
  const inChat = (chatId: string) => ({ params: { path: { agentId, chatId } } });
  const chat = useQuery({
    queryKey: ['chat', openId],
    queryFn: openId ? () => body(api.GET('/v1/agents/{agentId}/chats/{chatId}', inChat(openId))) : skipToken,
  });
  const say = useMutation({
    async mutationFn(text: string) {
      const chatId =
        openId ?? (await body(api.POST('/v1/agents/{agentId}/chats', { ...ofAgent(agentId), body: options }))).id;
      const answered = await body(
        api.POST('/v1/agents/{agentId}/chats/{chatId}/messages', { ...inChat(chatId), body: { text } }),
      );
      queryClient.setQueryData(['chat', chatId], answered);
      await navigate({ search: { chat: chatId }, replace: true, resetScroll: false });
    },
  });
  return { chat: chat.data, error: say.error ?? chat.error, say };
}

export function PlaygroundPage() {
  const agent = useShownAgent();
  const draft = useDraft<Schemas['ChatOptions']>({});
  const { chat, error, say } = useChat(agent.id, draft.value);
  const [text, setText] = useState('');
  const options = draft.fieldOf(error);
  const send = () => text.trim() && !say.isPending && say.mutate(text, { onSuccess: () => setText('') });

  const actions = chat && (
    <>
      {chat.scenario && <SaveChatMenu agentId={agent.id} scenario={chat.scenario} />}
      <ButtonLink to={ROUTE} params={{ agentId: agent.id }} variant="default" size="xs">
        New chat
      </ButtonLink>
    </>
  );
  return (
    <Columns>
      <Panel title="Chat" actions={actions}>
        <Box aria-live="polite">
          {chat ? (
            <Transcript steps={chat.transcript} />
          ) : (
            <Empty title="Play the customer">This is the connection that tests use, so no real tool is called.</Empty>
          )}
          <GapNotices gaps={chat?.gaps ?? []} />
        </Box>
        <Failure error={error} />
        {chat?.endReason ? (
          <Notice tone={chat.fault && 'unresolved'}>
            {chat.fault?.message ?? capitalised(END_REASONS[chat.endReason])}
          </Notice>
        ) : (
          <Form onSubmit={send}>
            <Group gap="xs">
              <TextInput
                flex={1}
                aria-label="Your message"
                placeholder="Your message"
                value={text}
                readOnly={say.isPending}
                onChange={({ target }) => setText(target.value)}
              />
              <Button type="submit" loading={say.isPending}>
                Send
              </Button>
            </Group>
          </Form>
        )}
      </Panel>
      <Panel title="For a new chat">
        <VersionField agent={agent} field={options.at('version')} label="Version" />
        <WorldField agentId={agent.id} field={options.at('suiteId')} />
        <MappingField field={options.at('context')} label="Context" description="Sent to the agent on every turn" />
      </Panel>
    </Columns>
  );
}

/** A chat cannot use a sandbox, so only the worlds that Greenroom keeps are offered. */
function WorldField({ agentId, field }: { agentId: string; field: Field<string | undefined> }) {
  const suites = useSuites({ agentId }).data?.filter(({ world }) => world && !world.isSandbox) ?? [];
  if (!suites.length) return null;
  return (
    <ChoiceField
      field={field}
      label="World"
      description="The tools work on a copy of this suite's state"
      placeholder="None"
      data={suites.map(({ id, name }) => ({ value: id, label: name }))}
      clearable
    />
  );
}

/** Opens the scenario editor on a chat, in one of the agent's suites. */
function SaveChatMenu({ agentId, scenario }: { agentId: string; scenario: Scenario }) {
  const navigate = useNavigate();
  const suites = useSuites({ agentId }).data ?? [];
  const open = (suiteId: string) =>
    navigate({ to: '/suites/$suiteId/tests/new', params: { suiteId }, state: { scenario } });
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" size="xs">
          Save as a scenario
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{suites.length ? 'In the suite' : 'Create a suite for this agent first'}</Menu.Label>
        {suites.map(({ id, name }) => (
          <Menu.Item key={id} onClick={() => void open(id)}>
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
