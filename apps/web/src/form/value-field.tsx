import { Box, Group, Input, Stack, Text } from '@mantine/core';
import { use, useState } from 'react';
import { OPERATORS } from '@greenroom/checks';
import { AddNamed } from './add-named.tsx';
import { Field } from './field.ts';
import { BLANKS, declaredKind, kindOf, propertiesOf, type JsonSchema } from './json-schema.ts';
import { AddButton } from './list-field.tsx';
import { labelOf, operandSchema, operatorsOf } from './matchers.ts';
import { ScalarInput } from './scalar-input.tsx';
import { ScenarioState, StatePicker } from './state-picker.tsx';
import { lookUpOf } from './templates.ts';
import classes from './value-field.module.css';
import { ValueMenu } from './value-menu.tsx';

interface ValueProps {
  field: Field<unknown>;
  schema?: JsonSchema;
  /** The tool's inputs, which a value may echo. With them, it may also be taken from the state. */
  inputs?: string[];
  /** It is compared with what the agent sends or gets, so it may be a matcher. */
  isCompared?: boolean;
}

type Fields = Record<string, unknown>;

interface LabelledProps extends ValueProps {
  label: string;
  /** Offers null as a choice, in these words. */
  nullMeans?: string;
  onRemove?: () => void;
}

/** Any JSON value, edited through inputs that suit its schema. */
export function ValueField(props: LabelledProps) {
  const { field, schema, inputs, isCompared, label, nullMeans, onRemove } = props;
  const { hasState } = use(ScenarioState);
  const [isPicking, setPicking] = useState(false);
  const kind = kindOf(field.value, schema);
  const menu = <ValueMenu {...props} onLookUp={inputs && hasState ? () => setPicking(true) : undefined} />;
  if (isPicking) {
    return (
      <div className={classes.line}>
        <Text className={classes.name}>{label}</Text>
        <StatePicker
          inputs={inputs}
          isLookUp
          onPick={(path) => field.set(lookUpOf(path))}
          onClose={() => setPicking(false)}
        />
      </div>
    );
  }
  if (kind === 'object' || kind === 'array') {
    const isMatcher = isCompared && operatorsOf(field.value).length > 0;
    const Parts = isMatcher ? Conditions : kind === 'object' ? NamedValues : ListedValues;
    return (
      <Box role="group" aria-label={label}>
        <Group justify="space-between">
          <Text fw={500}>{label}</Text>
          {menu}
        </Group>
        <div className={classes.nested}>
          <Parts field={field} schema={schema} inputs={inputs} isCompared={isCompared} />
        </div>
      </Box>
    );
  }
  return (
    <div className={classes.line}>
      <Text className={classes.name} title={schema?.description}>
        {label}
      </Text>
      <ScalarInput field={field} schema={schema} label={label} keepEmpty={Boolean(onRemove)} nullMeans={nullMeans} />
      {menu}
    </div>
  );
}

/** A matcher: an input for each operand. */
function Conditions({ field, schema, inputs }: ValueProps) {
  // Without its last condition it is a blank value, since an item of a list cannot be left out.
  const set = (next: Fields) => field.set(Object.keys(next).length ? next : BLANKS[declaredKind(schema) ?? 'string']);
  const matcher = new Field(field.value as Fields, set, field.problems);
  return (
    <Stack gap={6}>
      {operatorsOf(field.value).map((operator) => (
        <ValueField
          key={operator}
          label={labelOf(operator)}
          field={matcher.at(operator)}
          schema={operandSchema(operator, schema)}
          inputs={inputs}
          isCompared={OPERATORS[operator].nests}
          onRemove={() => matcher.at(operator).set(undefined)}
        />
      ))}
      {field.error && <Input.Error>{field.error}</Input.Error>}
    </Stack>
  );
}

/** An object: an input for each field of its schema, then any others that it has. */
function NamedValues({ field, schema, inputs, isCompared, noun = 'field' }: ValueProps & { noun?: string }) {
  const object = field.as<Fields | undefined>();
  const declared = propertiesOf(schema);
  const names = [...new Set([...declared.keys(), ...Object.keys(object.value ?? {})])];
  return (
    <Stack gap={6}>
      {names.map((name) => (
        <ValueField
          key={name}
          label={name}
          field={object.at(name)}
          schema={declared.get(name)}
          inputs={inputs}
          isCompared={isCompared}
          onRemove={declared.has(name) ? undefined : () => object.at(name).set(undefined)}
        />
      ))}
      {field.error && <Input.Error>{field.error}</Input.Error>}
      <AddNamed noun={noun} taken={names} onAdd={(name) => object.at(name).set('')} />
    </Stack>
  );
}

function ListedValues({ field, schema, inputs, isCompared }: ValueProps) {
  const list = field.as<unknown[] | undefined>().orElse([]);
  return (
    <Stack gap={6}>
      {list.items().map((item, index) => (
        <ValueField
          key={index}
          label={`Item ${index + 1}`}
          field={item}
          schema={schema?.items}
          inputs={inputs}
          isCompared={isCompared}
          onRemove={item.remove}
        />
      ))}
      {field.error && <Input.Error>{field.error}</Input.Error>}
      <AddButton onClick={() => list.add(BLANKS[declaredKind(schema?.items) ?? 'string'])}>Add item</AddButton>
    </Stack>
  );
}

/** A labelled object that is left out when it is empty, such as a scenario's facts. */
export function MappingField(props: Omit<ValueProps, 'field'> & MappingProps) {
  const { field, label, description, ...values } = props;
  return (
    <Input.Wrapper role="group" aria-label={label} label={label} labelElement="div" description={description}>
      <Box mt={6}>
        <NamedValues field={field.orNothing().as()} {...values} />
      </Box>
    </Input.Wrapper>
  );
}

interface MappingProps {
  field: Field<Fields | undefined>;
  label: string;
  description?: string;
  noun?: string;
}
