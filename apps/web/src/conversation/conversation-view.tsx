import { useHotkeys } from '@mantine/hooks';
import { IconArrowLeft, IconChevronDown, IconChevronUp } from '@tabler/icons-react';
import { Box, Group, Paper, Stack, Tabs, Text, Title } from '@mantine/core';
import { useNavigate } from '@tanstack/react-router';
import { body, type Schemas } from '@greenroom/sdk';
import { decidingAttempt, grouped, NOT_RUN, type RetryBlocker } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { inRun, useConversation, type Attempt, type Run } from '../api/runs.ts';
import { BlameTag } from '../results/blame-tag.tsx';
import { variantOf } from '../results/labels.ts';
import { RescoreButton } from '../results/rescore-button.tsx';
import { RunNotices } from '../results/run-notices.tsx';
import { conversationAt, runLink, useRunSearch } from '../results/search.ts';
import { useRetry } from '../results/use-retry.ts';
import { useCanEditResults } from '../session/permissions.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { StatusIcon, statusOf, StatusTag } from '../ui/status.tsx';
import { AttemptView } from './attempt-view.tsx';

const TO_RUN = runLink({ conversation: undefined, attempt: undefined, at: undefined });

const INSTEAD_OF_RETRY: Record<RetryBlocker, string> = {
  fix: "A retry keeps this run's scenarios and settings. Make the fix, then run what did not pass from the Overview.",
  budget: "A retry keeps this run's spent budget. Run what did not pass from the Overview, with a larger one.",
};

export const ConversationView = ({ run, index }: { run: Run; index: number }) => (
  <Stack gap="sm">
    <ConversationNav run={run} index={index} />
    <Loaded query={useConversation(run.id, index)}>
      {(conversation) => <Conversation run={run} conversation={conversation} />}
    </Loaded>
  </Stack>
);

function ConversationNav({ run, index }: { run: Run; index: number }) {
  const navigate = useNavigate();
  const [previous, next] = [Math.max(index - 1, 0), Math.min(index + 1, run.total - 1)];
  useHotkeys([
    ['k', () => void navigate(conversationAt(previous))],
    ['j', () => void navigate(conversationAt(next))],
  ]);
  const quiet = { variant: 'default', size: 'compact-sm' };
  return (
    <Group gap={6}>
      <ButtonLink {...TO_RUN} {...quiet} leftSection={<IconArrowLeft size={14} />}>
        Run {run.number}
      </ButtonLink>
      <Text c="dimmed" size="xs" ml="auto" mr={4}>
        {grouped(index + 1)} of {grouped(run.total)}
      </Text>
      <ButtonLink {...conversationAt(previous)} {...quiet} aria-label="Previous conversation" title="Previous (K)">
        <IconChevronUp size={14} />
      </ButtonLink>
      <ButtonLink {...conversationAt(next)} {...quiet} aria-label="Next conversation" title="Next (J)">
        <IconChevronDown size={14} />
      </ButtonLink>
    </Group>
  );
}

function Conversation({ run, conversation }: { run: Run; conversation: Schemas['ConversationReport'] }) {
  const navigate = useNavigate();
  const canEditResults = useCanEditResults(run);
  const { attempts, index } = conversation;
  const deciding = decidingAttempt(conversation);
  // While a retry is under way, it is the one to watch.
  const first = deciding && attempts.at(-1)?.outcome ? attempts.indexOf(deciding) + 1 : Infinity;
  const number = Math.min(useRunSearch().attempt ?? first, attempts.length);
  const attempt = attempts[number - 1];
  const { helps, blockerOf } = useRetry(run);
  const blocker = canEditResults && blockerOf(deciding);
  const retry = () => body(api.POST('/v1/runs/{runId}/retry', { ...inRun(run.id), body: { conversations: [index] } }));
  return (
    <>
      <Group justify="space-between" align="start" gap="xs">
        <Box>
          <Group gap="xs">
            <Title order={2} fz="lg">
              {conversation.scenarioName}
            </Title>
            <StatusTag status={statusOf(conversation)} />
            <BlameTag analysis={deciding?.analysis} />
          </Group>
          <Text c="dimmed">{variantOf(conversation, run)}</Text>
        </Box>
        {canEditResults && (
          <Group gap="xs">
            {attempt && run.kind !== 'comparison' && <RescoreButton run={run} conversations={[index]} />}
            {helps(deciding) && (
              <ActionButton act={retry} onDone={() => navigate(conversationAt(index))}>
                Retry
              </ActionButton>
            )}
          </Group>
        )}
      </Group>
      <RunNotices run={run} />
      {blocker && conversation.outcome !== 'passed' && <Notice>{INSTEAD_OF_RETRY[blocker]}</Notice>}
      {attempts.length > 1 && <AttemptTabs attempts={attempts} shown={number} />}
      {attempt ? (
        <AttemptView key={attempt.id} run={run} attempt={attempt} />
      ) : (
        <Paper>
          <Empty title="Never started">{NOT_RUN}</Empty>
        </Paper>
      )}
    </>
  );
}

const TRIGGERS: Record<Attempt['trigger'], string> = { first: '', recovery: 'after a fault', request: 'on request' };

function AttemptTabs({ attempts, shown }: { attempts: Attempt[]; shown: number }) {
  const navigate = useNavigate();
  return (
    <Tabs
      value={String(shown)}
      onChange={(number) => void navigate(runLink({ attempt: Number(number), at: undefined }))}
    >
      <Tabs.List aria-label="Attempts">
        {attempts.map(({ id, outcome, trigger }, place) => (
          <Tabs.Tab key={id} value={String(place + 1)} aria-controls={undefined}>
            <Group gap={6}>
              <StatusIcon status={outcome ?? 'running'} size={16} />
              Attempt {place + 1}
              <Text span size="xs" c="dimmed">
                {TRIGGERS[trigger]}
              </Text>
            </Group>
          </Tabs.Tab>
        ))}
      </Tabs.List>
    </Tabs>
  );
}
