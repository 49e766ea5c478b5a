import { Box, Group, Select, Text } from '@mantine/core';
import type { Criterion } from '../api/suites.ts';
import type { Field } from '../form/field.ts';
import { Fold } from '../form/fold.tsx';
import { choices, NumberField, TextField } from '../form/inputs.tsx';
import { ListField, RemoveButton } from '../form/list-field.tsx';
import { MappingField } from '../form/value-field.tsx';
import classes from '../form/value-field.module.css';
import { CHECKS, HANDOFFS, toolCheckOf, type Check } from './checks.ts';
import { responseSchemaOf } from './responses.ts';
import { NameField, useVocabulary } from './vocabulary.tsx';

interface Props {
  criterion: Field<Criterion>;
  check: Check;
}

const TOOL_DETAILS = ['with', 'returns', 'times'] as const;
const HANDOFF_CHOICES = choices({ false: 'None', true: 'Of any kind', ...HANDOFFS });

export function CheckFields({ criterion, check }: Props) {
  const hasDetails = check === toolCheckOf(criterion.value);
  const removed = hasDetails ? [check, ...TOOL_DETAILS] : [check];
  const remove = () => criterion.patch(Object.fromEntries(removed.map((key) => [key, undefined])));
  return (
    <Box>
      <div className={classes.line}>
        <Text className={classes.name}>{CHECKS[check].label}</Text>
        <Box>
          <CheckInput criterion={criterion} check={check} />
        </Box>
        <RemoveButton label={`Remove the check: ${CHECKS[check].label}`} onClick={remove} />
      </div>
      {hasDetails && <ToolDetails criterion={criterion} check={check} />}
    </Box>
  );
}

function CheckInput({ criterion, check }: Props) {
  const { specialists, toolNames } = useVocabulary();
  const { label } = CHECKS[check];
  switch (check) {
    case 'specialist':
      return <NameField field={criterion.at(check)} names={specialists} label={label} />;
    case 'called':
    case 'mayCall':
      return <NameField field={criterion.at(check)} names={toolNames(criterion.value.specialist)} label={label} />;
    case 'neverCalled':
      return <NameField field={criterion.at(check)} names={toolNames()} label={label} />;
    case 'order':
      return (
        <ListField field={criterion.at(check)} noun="call" blank="">
          {(tool, number) => <NameField field={tool.as()} names={toolNames()} label={`Call ${number}`} />}
        </ListField>
      );
    case 'handoff':
      return <HandoffInput field={criterion.at(check)} />;
    case 'finishes':
      return null;
    default:
      return <TextField field={criterion.at(check)} aria-label={label} size="xs" keepEmpty />;
  }
}

const HandoffInput = ({ field }: { field: Field<Criterion['handoff']> }) => (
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

function ToolDetails({ criterion, check }: Props) {
  const tool = useVocabulary().toolNamed(String(criterion.value[check]));
  const times = criterion.at('times').orNothing();
  return (
    <div className={classes.nested}>
      <Fold
        label="Inputs, response and count"
        startsOpen={TOOL_DETAILS.some((detail) => criterion.value[detail])}
        hasMistake={TOOL_DETAILS.some((detail) => criterion.at(detail).problems.length)}
      >
        <MappingField field={criterion.at('with')} schema={tool.parameters} label="With these inputs" noun="input" />
        {check !== 'neverCalled' && (
          <>
            <MappingField field={criterion.at('returns')} schema={responseSchemaOf(tool)} label="Expected response" />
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
