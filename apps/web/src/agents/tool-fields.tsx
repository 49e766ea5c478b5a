import { Checkbox, SimpleGrid } from '@mantine/core';
import type { Schemas } from '@greenroom/sdk';
import type { Agent, Tool } from '../api/agents.ts';
import { HANDOFFS } from '../editor/check-inputs.tsx';
import { blankAnswer } from '../editor/responses.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ChoiceField, choices, TextField } from '../form/inputs.tsx';
import { propertiesOf } from '../form/json-schema.ts';
import { ListField } from '../form/list-field.tsx';
import { SchemaField } from '../form/schema-field.tsx';
import { MappingField, ValueField } from '../form/value-field.tsx';
import { ImportTools } from '../importing/import-tools.tsx';
import { Panel } from '../ui/panel.tsx';

export const ToolFields = ({ agent }: { agent: Field<Agent> }) => (
  <Panel title="Tools" about="In a test, Greenroom answers each call with the scenario's saved response">
    <ListField field={agent.at('tools')} noun="tool" blank={{ name: '' }} boxed>
      {(tool) => (
        <Fold
          label={tool.value.name || 'New tool'}
          summary={tool.value.description}
          startsOpen={!tool.value.name}
          hasMistake={tool.problems.length > 0}
        >
          <OneTool tool={tool} />
          {agent.value.type === 'ag-ui' && (
            <Checkbox
              label="The agent runs it, so do not offer it as a client tool"
              checked={tool.value.client === false}
              onChange={({ target }) => tool.patch({ client: target.checked ? false : undefined })}
            />
          )}
        </Fold>
      )}
    </ListField>
    <ImportTools field={agent.at('tools')} />
  </Panel>
);

const OneTool = ({ tool }: { tool: Field<Tool> }) => (
  <>
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <TextField field={tool.at('name')} label="Tool name" placeholder="get_order" />
      <TextField field={tool.at('description')} label="What it does" />
      <ChoiceField field={tool.at('handoff')} label="Calling it hands off for" data={choices(HANDOFFS)} clearable />
      <TextField field={tool.at('routesTo')} label="Calling it routes to the specialist" />
    </SimpleGrid>
    <SchemaField field={tool.at('parameters').as()} noun="input" />
    <ListField field={tool.at('outcomes')} noun="outcome" blank={{ name: '' }} boxed>
      {(outcome) => <Outcome tool={tool.value} outcome={outcome} />}
    </ListField>
  </>
);

const Outcome = ({ tool, outcome }: { tool: Tool; outcome: Field<Schemas['ToolOutcome']> }) => (
  <>
    <TextField field={outcome.at('name')} label="Outcome" placeholder="found" />
    <SchemaField field={outcome.at('schema').as()} noun="response field" />
    <ListField field={outcome.at('examples')} noun="example" blank={{ returns: {} }} boxed>
      {(example) => (
        <>
          <TextField field={example.at('name')} label="Example" />
          <MappingField field={example.at('input')} schema={tool.parameters} label="Input" />
          <Checkbox
            size="xs"
            label="The tool fails"
            checked={example.value.error !== undefined}
            onChange={({ target }) => example.patch(blankAnswer(target.checked ? 'error' : 'returns'))}
          />
          {example.value.error === undefined ? (
            <ValueField
              field={example.at('returns')}
              schema={outcome.value.schema}
              inputs={[...propertiesOf(tool.parameters).keys()]}
              label="Response"
            />
          ) : (
            <TextField field={example.at('error')} label="Error" keepEmpty />
          )}
        </>
      )}
    </ListField>
  </>
);
