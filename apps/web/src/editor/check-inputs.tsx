// The input for the value of each check that holds no further checks.
import { Group, MultiSelect, NumberInput, Select, TagsInput, Text } from '@mantine/core';
import type { Criterion } from '../api/suites.ts';
import { useWorldOutline } from '../api/worlds.ts';
import type { Field } from '../form/field.ts';
import { choices, TextField } from '../form/inputs.tsx';
import { ListField } from '../form/list-field.tsx';
import { StateField } from '../form/state-field.tsx';
import { MappingField } from '../form/value-field.tsx';
import { NameField, useAgentNames } from './agent-names.tsx';

export interface InputProps<Value> {
  field: Field<Value>;
  label: string;
  criterion: Criterion;
}

export const HANDOFFS = { takeover: 'A takeover', approval: 'An approval', information: 'Information' };

const TURN_CHOICES = choices({ first: 'The first', last: 'The last', number: 'By its number' });
const HANDOFF_CHOICES = choices({ false: 'None', true: 'Of any kind', ...HANDOFFS });

export function ToolInput({ field, label, criterion }: InputProps<string | undefined>) {
  return <NameField field={field} names={useAgentNames().toolNames(criterion.specialist)} label={label} />;
}

/** A tool is forbidden whichever specialist has it. */
export function AnyToolInput({ field, label }: InputProps<string | undefined>) {
  return <NameField field={field} names={useAgentNames().toolNames()} label={label} />;
}

export function SpecialistInput({ field, label }: InputProps<string | undefined>) {
  return <NameField field={field} names={useAgentNames().specialists} label={label} />;
}

export function OrderInput({ field }: InputProps<string[] | undefined>) {
  const { toolNames } = useAgentNames();
  return (
    <ListField field={field} noun="call" blank="">
      {(tool, number) => <NameField field={tool.as()} names={toolNames()} label={`Call ${number}`} />}
    </ListField>
  );
}

export function AllowedToolsInput({ field, label }: InputProps<string[] | undefined>) {
  const names = useAgentNames().toolNames();
  const value = field.value ?? [];
  const common = { 'aria-label': label, size: 'xs', value, error: field.problems[0]?.message, onChange: field.set };
  const placeholder = value.length ? undefined : 'No tool at all';
  if (!names.length) return <TagsInput {...common} placeholder={placeholder} />;
  return <MultiSelect {...common} placeholder={placeholder} data={[...new Set([...names, ...value])]} searchable />;
}

export function TurnInput({ field, label }: InputProps<Criterion['turn']>) {
  const isNumber = typeof field.value === 'number';
  return (
    <Group grow align="start" gap="xs">
      <Select
        aria-label={label}
        size="xs"
        data={TURN_CHOICES}
        value={isNumber ? 'number' : String(field.value)}
        error={!isNumber && field.error}
        allowDeselect={false}
        onChange={(value) => field.set(value === 'first' || value === 'last' ? value : 2)}
      />
      {isNumber && (
        <NumberInput
          aria-label="Turn number"
          size="xs"
          value={field.value || ''}
          error={field.error}
          // An empty field is kept as 0, which the server refuses. Removing the turn would widen the check unasked.
          onChange={(value) => field.set(Number(value))}
        />
      )}
    </Group>
  );
}

export function TextInput({ field, label }: InputProps<string | undefined>) {
  return <TextField field={field} aria-label={label} size="xs" keepEmpty />;
}

export function HandoffInput({ field }: InputProps<Criterion['handoff']>) {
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

export function StateInput({ field, label }: InputProps<Criterion['state']>) {
  return <StateField field={field.orElse({})} label={label} hidesLabel isCompared />;
}

export function ReferenceCallsInput({ field }: InputProps<Criterion['endsLike']>) {
  const { toolNames, toolNamed } = useAgentNames();
  const { tools = [] } = useWorldOutline() ?? {};
  const names = toolNames().length ? [...new Set([...toolNames(), ...tools])] : [];
  return (
    <>
      {!field.value?.length && (
        <Text c="dimmed" size="xs" mb={4}>
          No call at all, so the state must not change
        </Text>
      )}
      <ListField field={field.orElse([])} noun="call" blank={{ tool: '' }}>
        {(call, number) => (
          <>
            <NameField field={call.at('tool')} names={names} label={`Call ${number}`} />
            <MappingField
              field={call.at('with')}
              schema={toolNamed(call.value.tool).parameters}
              label="With these inputs"
              noun="input"
            />
          </>
        )}
      </ListField>
    </>
  );
}

export function CodeCheckInput({ field, label }: InputProps<string | undefined>) {
  return <NameField field={field} names={useWorldOutline()?.checks ?? []} label={label} />;
}
