import { SimpleGrid, Stack } from '@mantine/core';
import type { Agent } from '../api/agents.ts';
import type { Field } from '../form/field.ts';
import { ProseField } from '../form/inputs.tsx';
import { Panel } from '../ui/panel.tsx';
import { has } from './agent-types.ts';
import { ConnectionFields } from './connection-fields.tsx';
import { KnowledgeFields } from './knowledge-fields.tsx';
import { SpecialistFields } from './specialist-fields.tsx';
import { ToolFields } from './tool-fields.tsx';

export function AgentFields({ agent }: { agent: Field<Agent> }) {
  const { type } = agent.value;
  const about = has(type, 'model')
    ? 'Its system prompt, which the judge also reads'
    : 'Its policy, for the judge to read';
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Stack miw={0}>
        <ConnectionFields agent={agent} />
        <Panel title="Instructions" about={about}>
          <ProseField field={agent.at('instructions')} aria-label="Instructions" minRows={4} />
        </Panel>
      </Stack>
      <Stack miw={0}>
        <ToolFields agent={agent} />
        {has(type, 'knowledge') && <KnowledgeFields agent={agent} />}
        {has(type, 'specialists') && <SpecialistFields agent={agent} />}
      </Stack>
    </SimpleGrid>
  );
}
