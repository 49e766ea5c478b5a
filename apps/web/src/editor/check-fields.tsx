import {
  Box,
  Button,
  Group,
  Input as MantineInput,
  Menu,
  MultiSelect,
  NumberInput,
  Select,
  Stack,
  TagsInput,
  Text,
} from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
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
  /** It holds further checks, so it goes below its label. */
  isWide?: boolean;
}

/** The checks, and the two fields that narrow them. */
type ControlName = CheckName | 'until' | 'turn';

/** Every check's control, in the order that the editor shows them. */
const CONTROLS: { [Name in ControlName]: Control<Criterion[Name]> } = {
  specialist: { label: 'Routes to', blank: '', Input: SpecialistInput },
  neverRoutedTo: { label: 'Never routes to', blank: '', Input: SpecialistInput },
  called: { label: 'Calls', blank: '', Input: ToolInput },
  mayCall: { label: 'May call', blank: '', Input: ToolInput },
  neverCalled: { label: 'Never calls', blank: '', Input: AnyToolInput },
  onlyCalls: { label: 'Calls only', blank: [], Input: AllowedToolsInput },
  order: { label: 'Calls in order', blank: ['', ''], Input: OrderInput },
  handoff: { label: 'Handoff', blank: true, Input: HandoffInput },
  says: { label: 'Says', blank: '', Input: TextInput },
  neverSays: { label: 'Never says', blank: '', Input: TextInput },
  matches: { label: 'Matches the pattern', blank: '', Input: TextInput },
  neverMatches: { label: 'Never matches the pattern', blank: '', Input: TextInput },
  repliesWithin: { label: 'Replies within', blank: '10s', Input: TextInput },
  finishes: { label: 'Finishes before the last turn', blank: true, Input: null },
  state: { label: 'Leaves the state with', blank: {}, Input: StateInput },
  endsLike: { label: 'Leaves the state as after', blank: [], Input: ReferenceCallsInput },
  check: { label: "Passes the code's check", blank: '', Input: TextInput },
  anyOf: { label: 'Any of', blank: [{}, {}], Input: AlternativesInput, isWide: true },
  until: { label: 'Only until the agent', blank: {}, Input: ConditionInput, isWide: true },
  turn: { label: 'Only in one turn', blank: 'first', Input: TurnInput },
};

const ALL_CONTROLS = Object.keys(CONTROLS) as ControlName[];
/** What can happen at one moment, and so end a prohibition. */
const CONDITIONS: ControlName[] = ['specialist', 'called', 'order', 'handoff', 'says', 'matches', 'anyOf'];

export const HANDOFFS = { takeover: 'A takeover', approval: 'An approval', information: 'Information' };

interface Props<Name extends ControlName = ControlName> {
  criterion: Field<Criterion>;
  check: Name;
}

/** The checks that `with`, `returns` and `times` can be about. */
const TOOL_CHECKS = ['called', 'mayCall', 'neverCalled'] as const;
const TOOL_DETAILS = ['with', 'returns', 'times'] as const;
const TURN_CHOICES = choices({ first: 'The first', last: 'The last', number: 'By its number' });
const HANDOFF_CHOICES = choices({ false: 'None', true: 'Of any kind', ...HANDOFFS });

export const controlsIn = (criterion: Criterion) => ALL_CONTROLS.filter((check) => criterion[check] !== undefined);

export const ChecksFields = ({ criterion }: Pick<Props, 'criterion'>) =>
  controlsIn(criterion.value).map((check) => <CheckFields key={check} criterion={criterion} check={check} />);

export function AddCheck({
  criterion,
  offered = ALL_CONTROLS,
}: Pick<Props, 'criterion'> & { offered?: ControlName[] }) {
  const used = controlsIn(criterion.value);
  const canAdd = (check: ControlName) => !used.includes(check) && (used.length || !['until', 'turn'].includes(check));
  return (
    <Menu position="bottom-start">
      <Menu.Target>
        <Button variant="subtle" size="compact-sm" mr="auto" leftSection={<IconPlus size={14} />}>
          Add check
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah="min(70vh, 720px)" style={{ overflowY: 'auto' }}>
        {offered.filter(canAdd).map((check) => (
          <Menu.Item key={check} onClick={() => criterion.patch({ [check]: CONTROLS[check].blank })}>
            {CONTROLS[check].label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

function CheckFields<Name extends ControlName>({ criterion, check }: Props<Name>) {
  const { label, Input, isWide }: Control<Criterion[Name]> = CONTROLS[check];
  const hasDetails = check === TOOL_CHECKS.find((name) => criterion.value[name] !== undefined);
  const removed = hasDetails ? [check, ...TOOL_DETAILS] : [check];
  const remove = () => criterion.patch(Object.fromEntries(removed.map((key) => [key, undefined])));
  const input = Input && <Input field={criterion.at(check)} label={label} criterion={criterion.value} />;
  return (
    <Box>
      <div className={classes.line}>
        <Text className={classes.name}>{label}</Text>
        <Box>{!isWide && input}</Box>
        <RemoveButton label={`Remove the check: ${label}`} onClick={remove} />
      </div>
      {isWide && <div className={classes.nested}>{input}</div>}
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

function StateInput({ field }: InputProps<Criterion['state']>) {
  return <MappingField field={field} isCompared label="Fields of the state" />;
}

function ReferenceCallsInput({ field }: InputProps<Criterion['endsLike']>) {
  const { toolNames } = useAgentNames();
  return (
    <ListField field={field} noun="call" blank={{ tool: '' }}>
      {(call, number) => (
        <>
          <NameField field={call.at('tool').as()} names={toolNames()} label={`Call ${number}`} />
          <MappingField field={call.at('with')} label="With these inputs" noun="input" />
        </>
      )}
    </ListField>
  );
}

function AllowedToolsInput({ field, label }: InputProps<string[] | undefined>) {
  const names = useAgentNames().toolNames();
  const value = field.value ?? [];
  const common = { 'aria-label': label, size: 'xs', value, error: field.problems[0]?.message, onChange: field.set };
  const placeholder = value.length ? undefined : 'No tool at all';
  if (!names.length) return <TagsInput {...common} placeholder={placeholder} />;
  return <MultiSelect {...common} placeholder={placeholder} data={[...new Set([...names, ...value])]} searchable />;
}

function AlternativesInput({ field }: InputProps<Criterion[] | undefined>) {
  return (
    <ListField field={field} noun="alternative" blank={{}} boxed>
      {(alternative) => (
        <>
          <ChecksFields criterion={alternative} />
          <AddCheck criterion={alternative} />
        </>
      )}
    </ListField>
  );
}

function ConditionInput({ field, label }: InputProps<Criterion | undefined>) {
  return (
    <Stack gap="xs" role="group" aria-label={label}>
      <ChecksFields criterion={field.as()} />
      {field.error && <MantineInput.Error>{field.error}</MantineInput.Error>}
      <AddCheck criterion={field.as()} offered={CONDITIONS} />
    </Stack>
  );
}

function TurnInput({ field, label }: InputProps<Criterion['turn']>) {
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
