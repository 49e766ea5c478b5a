import { Button, Group, Select, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { useState } from 'react';
import { body, type Schemas } from '@greenroom/sdk';
import { counted, joined } from '@greenroom/wording';
import { ofAgent, useAgents } from '../api/agents.ts';
import { api } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { Fold } from '../form/fold.tsx';
import { Form } from '../form/form.tsx';
import { ScenarioOutline } from '../overview/drafts.tsx';
import { Columns } from '../ui/columns.tsx';
import { Empty } from '../ui/empty.tsx';
import { Failure } from '../ui/failure.tsx';
import { PageHeading } from '../ui/page-heading.tsx';
import { Panel } from '../ui/panel.tsx';
import { ShowMore } from '../ui/show-more.tsx';
import { FilesField, ImportNotes, sent } from './files.tsx';

const MOST_SHOWN = 20;

const NOTHING_CHOSEN = {
  files: [] as File[],
  attachments: [] as File[],
  tools: [] as File[],
  criteria: '',
  sandbox: '',
};

export function ImportPage() {
  const [chosen, setChosen] = useState(NOTHING_CHOSEN);
  const read = useMutation({
    async mutationFn() {
      const wordings = chosen.criteria.split('\n').filter((line) => line.trim());
      const request = {
        name: chosen.files[0]?.name.replace(/(?<=.)\.\w+$/, ''),
        files: await sent(chosen.files),
        attachments: await sent(chosen.attachments),
        tools: await sent(chosen.tools),
        criteria: wordings.map((text) => ({ text })),
        world: chosen.sandbox ? { url: chosen.sandbox } : undefined,
      };
      return body(api.POST('/v1/imports/suite', { body: request }));
    },
  });
  function choose(changes: Partial<typeof chosen>) {
    setChosen({ ...chosen, ...changes });
    read.reset();
  }
  return (
    <Stack>
      <PageHeading title="Import a suite" about="Nothing is saved until you have seen the result" />
      <Columns narrowFirst>
        <Panel title="Files">
          <Form onSubmit={read.mutate}>
            <FilesField
              label="What to import"
              description="OpenAI or Anthropic message logs, a CSV file, a promptfoo config, tau2 tasks or a suite file"
              value={chosen.files}
              onChange={(files) => choose({ files })}
            />
            <FilesField
              label="The agent's tools"
              description="Optional: function definitions, an MCP tool list or an OpenAPI document"
              value={chosen.tools}
              onChange={(tools) => choose({ tools })}
            />
            <FilesField
              label="Files that those refer to"
              description="Optional: such as a config's prompts and tests"
              value={chosen.attachments}
              onChange={(attachments) => choose({ attachments })}
            />
            <Textarea
              label="Criteria for every scenario"
              description="Optional: one to a line"
              placeholder="The agent verifies the customer first"
              autosize
              minRows={2}
              value={chosen.criteria}
              onChange={({ target }) => choose({ criteria: target.value })}
            />
            <TextInput
              label="The sandbox's address"
              description="Only for tau2 tasks"
              value={chosen.sandbox}
              onChange={({ target }) => choose({ sandbox: target.value })}
            />
            <Failure error={read.error} />
            <Button
              type="submit"
              variant={read.data ? 'default' : 'filled'}
              disabled={!chosen.files.length}
              loading={read.isPending}
            >
              Read the files
            </Button>
          </Form>
        </Panel>
        {read.data ? (
          <Result {...read.data} />
        ) : (
          <Panel title="Result" flush>
            <Empty title="No files read yet">Each conversation, row, test or task becomes a scenario.</Empty>
          </Panel>
        )}
      </Columns>
    </Stack>
  );
}

/** An agent that is connected already, with any of the imported tools and instructions that it lacks. */
async function connectedLike(agentId: string, imported: Schemas['Agent']): Promise<Schemas['Agent']> {
  const { draft, tools } = await body(api.GET('/v1/agents/{agentId}', ofAgent(agentId)));
  const lacking = imported.tools?.filter(({ name }) => !tools.some((tool) => tool.name === name)) ?? [];
  return { instructions: imported.instructions, ...draft, tools: [...(draft.tools ?? []), ...lacking] };
}

function Result({ suite, notes }: Schemas['ImportedSuite']) {
  const navigate = useNavigate();
  const agents = useAgents();
  const [name, setName] = useState(suite.name);
  const [agentId, setAgentId] = useState<string | null>(null);
  // An id of its own, since a push would replace a stored suite of the same name.
  const [id] = useState(() => `imported-${crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36)}`);
  const save = useAction(
    async () => {
      const agent = agentId ? await connectedLike(agentId, suite.agent) : suite.agent;
      return body(api.PUT('/v1/suites', { body: { ...suite, id, name, agent, pulled: undefined } }));
    },
    () => navigate({ to: '/suites/$suiteId/tests', params: { suiteId: id } }),
  );
  const { scenarios, agent } = suite;
  return (
    <Panel
      title="Result"
      about={joined(counted(scenarios.length, 'scenario'), counted(agent.tools?.length ?? 0, 'tool'))}
    >
      <ImportNotes notes={notes} />
      <Form onSubmit={save.mutate}>
        <Group align="end">
          <TextInput flex="1 1 12rem" label="Name" value={name} onChange={({ target }) => setName(target.value)} />
          <Select
            flex="1 1 12rem"
            label="Copy the connection of"
            placeholder="No agent: set it up afterwards"
            clearable
            clearButtonProps={{ 'aria-label': 'Clear' }}
            data={agents.data?.map((one) => ({ value: one.id, label: one.name }))}
            value={agentId}
            onChange={setAgentId}
          />
          <Button type="submit" loading={save.isPending}>
            Create suite
          </Button>
        </Group>
        <ShowMore query={agents} label="Offer more agents" />
        <Failure error={save.error} />
      </Form>
      <Stack gap={4}>
        {scenarios.slice(0, MOST_SHOWN).map((scenario, place) => (
          <Fold key={place} label={scenario.name}>
            <ScenarioOutline scenario={scenario} />
          </Fold>
        ))}
        {scenarios.length > MOST_SHOWN && <Text c="dimmed">And {counted(scenarios.length - MOST_SHOWN, 'other')}</Text>}
      </Stack>
    </Panel>
  );
}
