import { Radio, SimpleGrid, Stack } from '@mantine/core';
import type { Agent } from '../api/agents.ts';
import { ConnectionField, useConnections } from '../form/connection-field.tsx';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ChoiceField, choices, ChoicesField, FlagField, NumberField, TextField } from '../form/inputs.tsx';
import { ListField } from '../form/list-field.tsx';
import { KeyField, ModelFields } from '../form/model-fields.tsx';
import { MappingField } from '../form/value-field.tsx';
import { Panel } from '../ui/panel.tsx';
import { has, TYPES } from './agent-types.ts';
import { HttpFields, OAuthFields } from './http-fields.tsx';

type Props = { agent: Field<Agent> };

const ADVANCED = ['headers', 'oauth', 'parameters', 'timeout', 'maxToolRounds', 'price', 'reports'];

const MODEL_SETTINGS = { label: 'Model settings', description: 'Such as temperature' };
const BODY_FIELDS = { label: 'More request fields', description: 'What your page gives useChat as its body' };

export function ConnectionFields({ agent }: Props) {
  const { type } = agent.value;
  return (
    <Panel title="Connection" about="How Greenroom reaches the agent">
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextField field={agent.at('name')} label="Name" />
        <ChoiceField field={agent.at('type')} label="Kind" data={choices(TYPES)} />
      </SimpleGrid>
      {has(type, 'model') ? <ModelFields field={agent} /> : <ServiceFields agent={agent} />}
      {has(type, 'api') && (
        <ChoiceField
          field={agent.at('api')}
          label="Model API"
          description="Automatic is Chat Completions, or Responses for a model that refuses tools there"
          placeholder="Automatic"
          data={choices({ chat: 'Chat Completions', responses: 'Responses' })}
          clearable
        />
      )}
      {type === 'http' && !agent.value.connection && <HttpFields agent={agent} />}
      <Fold label="More settings" hasMistake={agent.problems.some(({ path }) => ADVANCED.includes(String(path[0])))}>
        <Advanced agent={agent} />
      </Fold>
    </Panel>
  );
}

function ServiceFields({ agent }: Props) {
  const mocked = agent.at('toolsMocked');
  const offered = useConnections(agent.value.type);
  return (
    <>
      <ConnectionField field={agent.as()} offered={offered} />
      {!agent.value.connection && (
        <>
          <TextField
            field={agent.at('url')}
            label="Address"
            description={agent.value.type === 'http' && 'For a WebSocket, start it with wss:// or ws://'}
            placeholder="https://agent.example.com/chat"
          />
          <KeyField field={agent.at('apiKey')} label="API key" />
        </>
      )}
      <Radio.Group
        label="During a test, the agent's own tools"
        value={String(mocked.value)}
        error={mocked.error}
        onChange={(value) => mocked.set(value === 'true')}
      >
        <Stack gap={6} my={6}>
          <Radio value="true" label="All go through Greenroom, which answers them" />
          <Radio value="false" label="Run for real, and Greenroom sees only those that it reports or traces" />
        </Stack>
      </Radio.Group>
      <FlagField
        field={agent.at('traces')}
        label="Read its OpenTelemetry traces"
        description="Its tool calls, routes and tokens become steps. Checking the connection says where to send them"
      />
      {agent.value.traces && (
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <TextField field={agent.at('traceTimeout')} label="Longest wait for traces" placeholder="20s" />
          <TextField
            field={agent.at('traceQuietTime')}
            label="Quiet time before they count as whole"
            placeholder="1s"
          />
        </SimpleGrid>
      )}
    </>
  );
}

function Advanced({ agent }: Props) {
  const { type, connection } = agent.value;
  const price = agent.at('price').orNothing();
  return (
    <>
      {has(type, 'speaksFirst') && (
        <FlagField field={agent.at('speaksFirst')} label="The agent opens each conversation" />
      )}
      {has(type, 'stream') && <FlagField field={agent.at('stream')} label="Ask for streamed replies" />}
      {has(type, 'parameters') && (
        <MappingField field={agent.at('parameters')} {...(has(type, 'model') ? MODEL_SETTINGS : BODY_FIELDS)} />
      )}
      {has(type, 'reports') && (
        <ChoicesField
          field={agent.at('reports')}
          label="The agent always reports"
          description="Checks on what it does not report stay unresolved"
          data={choices({ tools: 'Its tool calls', routing: 'Its specialist', handoffs: 'Its handoffs' })}
        />
      )}
      {has(type, 'ignore') && (
        <ListField field={agent.at('ignore')} noun="event or field to ignore" blank="">
          {(name) => (
            <TextField
              field={name}
              aria-label="Name to ignore"
              placeholder="An event, field or media type that the customer never sees"
            />
          )}
        </ListField>
      )}
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextField field={agent.at('timeout')} label="Longest wait for a reply" placeholder="60s" />
        <NumberField field={agent.at('maxToolRounds')} label="Most rounds of tool calls in a turn" placeholder="50" />
        <NumberField field={price.at('input')} label="Dollars per million input tokens" />
        <NumberField field={price.at('output')} label="Dollars per million output tokens" />
      </SimpleGrid>
      {!connection && (
        <MappingField field={agent.at('headers').as()} label="Headers" description="Stored like keys" noun="header" />
      )}
      {has(type, 'oauth') && !connection && <OAuthFields oauth={agent.at('oauth').orNothing()} />}
    </>
  );
}
