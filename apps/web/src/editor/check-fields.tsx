import { Box, Group, Select, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { CheckName } from '@greenroom/checks';
import type { Criterion } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { choices, NumberField, TextField } from '../form/inputs.tsx';
import { ListField, RemoveButton } from '../form/list-field.tsx';
import { MappingField } from '../form/value-field.tsx';
import classes from '../form/value-field.module.css';
import { NameField, useAgentNames } from './agent-names.tsx';
import { responseSchemaOf } from './responses.ts';

interface InputProps<Value> {
  field: Field<Value>;
  label: string;
  criterion: Criterion;
}

interface Control<Value> {
  label: string;
  /** The value that a new one starts from. */
  blank: Value;
  /** Null for a check that has no value to choose. */
  Input: ((props: InputProps<Value>) => ReactNode) | null;
}

/** Every check's control, in the order that the editor shows them. */
export const CONTROLS: { [Name in CheckName]: Control<Criterion[Name]> } = {
  specialist: { label: 'Routes to', blank: '', Input: SpecialistInput },
  called: { label: 'Calls', blank: '', Input: ToolInput },
  mayCall: { label: 'May call', blank: '', Input: ToolInput },
  neverCalled: { label: 'Never calls', blank: '', Input: AnyToolInput },
  order: { label: 'Calls in order', blank: ['', ''], Input: OrderInput },
  handoff: { label: 'Handoff', blank: true, Input: HandoffInput },
  says: { label: 'Says', blank: '', Input: TextInput },
  neverSays: { label: 'Never says', blank: '', Input: TextInput },
  matches: { label: 'Matches the pattern', blank: '', Input: TextInput },
  repliesWithin: { label: 'Replies within', blank: '10s', Input: TextInput },
  finishes: { label: 'Finishes before the last turn', blank: true, Input: null },
};

export const HANDOFFS = { takeover: 'A takeover', approval: 'An approval', information: 'Information' };

interface Props<Name extends CheckName = CheckName> {
  criterion: Field<Criterion>;
  check: Name;
}

/** The checks that `with`, `returns` and `times` can be about. */
const TOOL_CHECKS = ['called', 'mayCall', 'neverCalled'] as const;
const TOOL_DETAILS = ['with', 'returns', 'times'] as const;
const HANDOFF_CHOICES = choices({ false: 'None', true: 'Of any kind', ...HANDOFFS });

export function CheckFields<Name extends CheckName>({ criterion, check }: Props<Name>) {
  const { label, Input }: Control<Criterion[Name]> = CONTROLS[check];
  const hasDetails = check === TOOL_CHECKS.find((name) => criterion.value[name] !== undefined);
  const removed = hasDetails ? [check, ...TOOL_DETAILS] : [check];
  const remove = () => criterion.patch(Object.fromEntries(removed.map((key) => [key, undefined])));
  return (
    <Box>
      <div className={classes.line}>
        <Text className={classes.name}>{label}</Text>
        <Box>{Input && <Input field={criterion.at(check)} label={label} criterion={criterion.value} />}</Box>
        <RemoveButton label={`Remove the check: ${label}`} onClick={remove} />
      </div>
      {hasDetails && <ToolDetails criterion={criterion} check={check} />}
    </Box>
  );
}

function ToolInput({ field, label, criterion }: InputProps<string | undefined>) {
  return <NameField field={field} names={useAgentNames().toolNames(criterion.specialist)} label={label} />;
}

/** A tool is forbidden whichever specialist has it. */
function AnyToolInput({ field, label }: InputProps<string | undefined>) {
  return <NameField field={field} names={useAgentNames().toolNames()} label={label} />;
}

function SpecialistInput({ field, label }: InputProps<string | undefined>) {
  return <NameField field={field} names={useAgentNames().specialists} label={label} />;
}

function OrderInput({ field }: InputProps<string[] | undefined>) {
  const { toolNames } = useAgentNames();
  return (
    <ListField field={field} noun="call" blank="">
      {(tool, number) => <NameField field={tool.as()} names={toolNames()} label={`Call ${number}`} />}
    </ListField>
  );
}

function TextInput({ field, label }: InputProps<string | undefined>) {
  return <TextField field={field} aria-label={label} size="xs" keepEmpty />;
}

function HandoffInput({ field }: InputProps<Criterion['handoff']>) {
  return (
    <Select
      aria-label="Handoff"
      size="xs"
      data={HANDOFF_CHOICES}
      value={String(field.value)}
      error={field.error}
      allowDeselect={false}
      onChange={(value) => field.set(value! in HANDOFFS ? (value as keyof typeof HANDOFFS) : value === 'true')}
    />
  );
}

function ToolDetails({ criterion, check }: Props) {
  const tool = useAgentNames().toolNamed(String(criterion.value[check]));
  const times = criterion.at('times').orNothing();
  return (
    <div className={classes.nested}>
      <Fold
        label="Inputs, response and count"
        startsOpen={TOOL_DETAILS.some((detail) => criterion.value[detail])}
        hasMistake={TOOL_DETAILS.some((detail) => criterion.at(detail).problems.length)}
      >
        <MappingField
          field={criterion.at('with')}
          schema={tool.parameters}
          isCompared
          label="With these inputs"
          noun="input"
        />
        {check !== 'neverCalled' && (
          <>
            <MappingField
              field={criterion.at('returns')}
              schema={responseSchemaOf(tool)}
              isCompared
              label="Expected response"
            />
            <Group grow align="start">
              <NumberField field={times.at('min')} label="Fewest calls" size="xs" />
              <NumberField field={times.at('max')} label="Most calls" size="xs" />
            </Group>
          </>
        )}
      </Fold>
    </div>
  );
}
