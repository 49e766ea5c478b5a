import { Box, Group, Input, Stack, Text } from '@mantine/core';
import { AddNamed } from './add-named.tsx';
import { Field } from './field.ts';
import { BLANKS, declaredKind, kindOf, propertiesOf, type JsonSchema } from './json-schema.ts';
import { AddButton } from './list-field.tsx';
import { ScalarInput } from './scalar-input.tsx';
import classes from './value-field.module.css';
import { ValueMenu } from './value-menu.tsx';

interface ValueProps {
  field: Field<unknown>;
  schema?: JsonSchema;
  /** The tool's inputs, which a value may echo. */
  inputs?: string[];
}

type Fields = Record<string, unknown>;

/** Any JSON value, edited through inputs that suit its schema. */
export function ValueField(props: ValueProps & { label: string; onRemove?: () => void }) {
  const { field, schema, inputs, label, onRemove } = props;
  const kind = kindOf(field.value, schema);
  const menu = <ValueMenu {...props} />;
  if (kind === 'object' || kind === 'array') {
    const Parts = kind === 'object' ? NamedValues : ListedValues;
    return (
      <Box role="group" aria-label={label}>
        <Group justify="space-between">
          <Text fw={500}>{label}</Text>
          {menu}
        </Group>
        <div className={classes.nested}>
          <Parts field={field} schema={schema} inputs={inputs} />
        </div>
      </Box>
    );
  }
  return (
    <div className={classes.line}>
      <Text className={classes.name} title={schema?.description}>
        {label}
      </Text>
      <ScalarInput field={field} schema={schema} label={label} keepEmpty={Boolean(onRemove)} />
      {menu}
    </div>
  );
}

/** An object: an input for each field of its schema, then any others that it has. */
function NamedValues({ field, schema, inputs, noun = 'field' }: ValueProps & { noun?: string }) {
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
          onRemove={declared.has(name) ? undefined : () => object.at(name).set(undefined)}
        />
      ))}
      {field.error && <Input.Error>{field.error}</Input.Error>}
      <AddNamed noun={noun} taken={names} onAdd={(name) => object.at(name).set('')} />
    </Stack>
  );
}

function ListedValues({ field, schema, inputs }: ValueProps) {
  const list = new Field(field.value as unknown[] | undefined, (items) => field.set(items ?? []), field.problems);
  return (
    <Stack gap={6}>
      {list.items().map((item, index) => (
        <ValueField
          key={index}
          label={`Item ${index + 1}`}
          field={item}
          schema={schema?.items}
          inputs={inputs}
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
