import { Group, SegmentedControl } from '@mantine/core';
import type { Tool } from '../api/agents.ts';
import { useWorldOutline } from '../api/worlds.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ChoiceField, choices, ProseField, TextField } from '../form/inputs.tsx';
import { StateField } from '../form/state-field.tsx';
import { ValueField } from '../form/value-field.tsx';
import { ExampleMenu } from './example-menu.tsx';
import {
  answerOf,
  ANSWERS,
  blankAnswer,
  inputsOf,
  replacedBy,
  responseSchemaOf,
  type Answer,
  type Response,
} from './responses.ts';

export function ResponseFields({ tool, response }: { tool: Tool; response: Field<Response> }) {
  const answer = answerOf(response.value);
  // A call that errs changes nothing, and only a sandbox can change its own state.
  const canChangeState = !useWorldOutline()?.isSandbox && answer !== 'error';
  const outcomes = tool.outcomes?.map(({ name }) => name);
  return (
    <>
      <Group gap="xs">
        <SegmentedControl
          size="xs"
          aria-label="Answer with"
          data={choices(ANSWERS)}
          value={answer}
          onChange={(next) => response.patch(blankAnswer(next as Answer))}
        />
        <TextField
          field={response.at('delay')}
          aria-label="Delay"
          placeholder="Delay, such as 2s"
          size="xs"
          w={130}
          mr="auto"
        />
        <ExampleMenu tool={tool.name} onCopy={(example) => response.patch(replacedBy(example))} />
      </Group>
      {outcomes && <ChoiceField field={response.at('outcome')} label="Outcome" data={outcomes} size="xs" clearable />}
      {answer === 'returns' && (
        <ValueField
          label="Response"
          field={response.at('returns')}
          schema={responseSchemaOf(tool, response.value.outcome)}
          inputs={inputsOf(tool)}
        />
      )}
      {answer === 'error' && <TextField field={response.at('error')} label="Error message" size="xs" keepEmpty />}
      {answer === 'describe' && (
        <ProseField
          field={response.at('describe')}
          label="The response, in plain words"
          description="A model turns this into data, and the result is recorded"
          size="xs"
          keepEmpty
        />
      )}
      {(canChangeState || response.value.set) && <StateChangeFields tool={tool} field={response.at('set')} />}
    </>
  );
}

export const StateChangeFields = ({ tool, field }: { tool: Tool; field: Field<Response['set']> }) => (
  <Fold
    label={field.value ? 'Changes the state' : 'Leaves the state as it is'}
    startsOpen={Boolean(field.value)}
    hasMistake={field.problems.length > 0}
  >
    <StateField field={field} inputs={inputsOf(tool)} label="Sets these fields" />
  </Fold>
);
