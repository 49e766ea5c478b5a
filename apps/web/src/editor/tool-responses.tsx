import { Paper, Select, Text } from '@mantine/core';
import type { Tool } from '../api/agents.ts';
import type { Scenario } from '../api/suites.ts';
import { useWorldOutline } from '../api/worlds.ts';
import { AddNamed } from '../form/add-named.tsx';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { ChoiceField, choices } from '../form/inputs.tsx';
import { AddButton, ListField } from '../form/list-field.tsx';
import { StateField } from '../form/state-field.tsx';
import { MappingField } from '../form/value-field.tsx';
import { Panel } from '../ui/panel.tsx';
import { useAgentNames } from './agent-names.tsx';
import { ResponseFields, StateChangeFields } from './response-fields.tsx';
import { asSequence, inputsOf, type Rule } from './responses.ts';

const REPEATS = choices({ last: 'Repeat the last step', cycle: 'Start again', none: 'Stop answering' });

export function ToolResponses({ field }: { field: Field<Scenario['toolResponses']> }) {
  const { toolNames, toolNamed } = useAgentNames();
  const responses = field.orNothing();
  const answered = Object.keys(responses.value ?? {});
  const blankFor = (name: string): Rule => ({ returns: {}, outcome: toolNamed(name).outcomes?.[0]?.name });
  const add = (name: string | null) => name && responses.at(name).set([blankFor(name)]);
  const world = useWorldOutline();
  const about =
    world?.isSandbox || world?.tools.length
      ? "The first response that fits a call answers it. Other calls go to the suite's world."
      : 'No test reaches a real tool. One with no response here gets a generic one.';
  return (
    <Panel title="Tool responses" about={about}>
      {answered.map((name) => (
        <Paper key={name} role="group" aria-label={name} withBorder={false}>
          <Text fw={600} mb={6}>
            {name}
          </Text>
          <ListField field={responses.at(name)} noun="response" blank={blankFor(name)} boxed>
            {(rule) => <RuleFields tool={toolNamed(name)} rule={rule} />}
          </ListField>
        </Paper>
      ))}
      {toolNames().length ? (
        <Select
          aria-label="Add a response for a tool"
          placeholder="Add a response for a tool"
          data={toolNames().filter((name) => !answered.includes(name))}
          value={null}
          onChange={add}
          maw={280}
        />
      ) : (
        <AddNamed noun="tool" taken={answered} onAdd={add} />
      )}
    </Panel>
  );
}

function RuleFields({ tool, rule }: { tool: Tool; rule: Field<Rule> }) {
  const [when, whenState] = [rule.at('when'), rule.at('whenState')];
  const isConditional = Boolean(when.value ?? whenState.value);
  return (
    <>
      <Fold
        label={isConditional ? 'Answers only some calls' : 'Answers every call'}
        startsOpen={isConditional}
        hasMistake={when.problems.length + whenState.problems.length > 0}
      >
        <MappingField field={when} schema={tool.parameters} isCompared label="When the inputs are" noun="input" />
        <StateField field={whenState} inputs={inputsOf(tool)} isCompared label="When the state has" />
      </Fold>
      {rule.value.sequence ? (
        <>
          <ListField field={rule.at('sequence')} noun="step" blank={rule.value.sequence.at(-1) ?? {}} boxed>
            {(step) => <ResponseFields tool={tool} response={step} />}
          </ListField>
          {rule.value.set && <StateChangeFields tool={tool} field={rule.at('set')} />}
          <ChoiceField
            field={rule.at('repeat')}
            label="After the last step"
            placeholder={REPEATS[0]!.label}
            data={REPEATS}
            size="xs"
          />
        </>
      ) : (
        <>
          <ResponseFields tool={tool} response={rule.as()} />
          <AddButton onClick={() => rule.patch(asSequence(rule.value))}>Answer the next call differently</AddButton>
        </>
      )}
    </>
  );
}
