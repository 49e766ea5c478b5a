import { Box, Button, Group, Input as MantineInput, Menu, Stack, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { CheckName } from '@greenroom/checks';
import type { Criterion } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { NumberField } from '../form/inputs.tsx';
import { ListField, RemoveButton } from '../form/list-field.tsx';
import { MappingField } from '../form/value-field.tsx';
import classes from '../form/value-field.module.css';
import { useAgentNames } from './agent-names.tsx';
import {
  AllowedToolsInput,
  AnyToolInput,
  CodeCheckInput,
  HandoffInput,
  OrderInput,
  ReferenceCallsInput,
  SpecialistInput,
  StateInput,
  TextInput,
  ToolInput,
  TurnInput,
  type InputProps,
} from './check-inputs.tsx';
import { responseSchemaOf } from './responses.ts';

interface Control<Value> {
  label: string;
  /** The value that a new one starts from. */
  blank: Value;
  /** Null for a check that has no value to choose. */
  Input: ((props: InputProps<Value>) => ReactNode) | null;
  /** It holds further checks or fields, so it goes below its label. */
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
  state: { label: 'Leaves the state with', blank: {}, Input: StateInput, isWide: true },
  endsLike: { label: 'Leaves the state as after', blank: [], Input: ReferenceCallsInput, isWide: true },
  check: { label: "Passes the code's check", blank: '', Input: CodeCheckInput },
  anyOf: { label: 'Any of', blank: [{}, {}], Input: AlternativesInput, isWide: true },
  until: { label: 'Only until the agent', blank: {}, Input: ConditionInput, isWide: true },
  turn: { label: 'Only in one turn', blank: 'first', Input: TurnInput },
};

const ALL_CONTROLS = Object.keys(CONTROLS) as ControlName[];
/** What can happen at one moment, and so end a prohibition. */
const CONDITIONS: ControlName[] = ['specialist', 'called', 'order', 'handoff', 'says', 'matches', 'anyOf'];

interface Props<Name extends ControlName = ControlName> {
  criterion: Field<Criterion>;
  check: Name;
}

/** The checks that `with`, `returns` and `times` can be about. */
const TOOL_CHECKS = ['called', 'mayCall', 'neverCalled'] as const;
const TOOL_DETAILS = ['with', 'returns', 'times'] as const;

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
  const toolCheck = TOOL_CHECKS.find((name) => criterion.value[name] !== undefined);
  const hasDetails = check === toolCheck;
  const removed = hasDetails ? [check, ...TOOL_DETAILS] : [check];
  const remove = () => criterion.patch(Object.fromEntries(removed.map((key) => [key, undefined])));
  const input = Input && <Input field={criterion.at(check)} label={label} criterion={criterion.value} />;
  return (
    <Box>
      <div className={classes.line}>
        <Text className={classes.name} style={isWide ? { gridColumn: 'span 2' } : undefined}>
          {label}
        </Text>
        {!isWide && <Box>{input}</Box>}
        <RemoveButton label={`Remove the check: ${label}`} onClick={remove} />
      </div>
      {isWide && <div className={classes.nested}>{input}</div>}
      {hasDetails && <ToolDetails criterion={criterion} check={toolCheck} />}
    </Box>
  );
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

function ToolDetails({ criterion, check }: Props<(typeof TOOL_CHECKS)[number]>) {
  const tool = useAgentNames().toolNamed(criterion.value[check]);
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
