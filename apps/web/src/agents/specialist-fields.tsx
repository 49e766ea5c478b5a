import { SimpleGrid } from '@mantine/core';
import type { Agent } from '../api/agents.ts';
import type { Field } from '../form/field.ts';
import { ChoicesField, ProseField, TextField } from '../form/inputs.tsx';
import { ListField } from '../form/list-field.tsx';
import { Panel } from '../ui/panel.tsx';

const namesOf = (named: { name: string }[] = []) => [...new Set(named.map(({ name }) => name).filter(Boolean))];

export function SpecialistFields({ agent }: { agent: Field<Agent> }) {
  const isHosted = agent.value.type === 'hosted';
  const about = isHosted
    ? 'The supervisor routes each customer to one of these'
    : 'Named here so that checks can use them';
  return (
    <Panel title="Specialists" about={about}>
      <ListField field={agent.at('specialists')} noun="specialist" blank={{ name: '' }} boxed>
        {(specialist) => (
          <>
            <SimpleGrid cols={{ base: 1, sm: 2 }}>
              <TextField field={specialist.at('name')} label="Name" />
              <TextField field={specialist.at('description')} label="What it handles" />
            </SimpleGrid>
            {isHosted && <ProseField field={specialist.at('instructions')} label="Instructions" />}
            <ChoicesField field={specialist.at('tools')} label="Tools" data={namesOf(agent.value.tools)} />
            {isHosted && (
              <ChoicesField
                field={specialist.at('knowledge')}
                label="Knowledge"
                data={namesOf(agent.value.knowledge)}
              />
            )}
          </>
        )}
      </ListField>
    </Panel>
  );
}
