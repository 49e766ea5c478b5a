import { Box, Checkbox, Group, Input, Stack, Text } from '@mantine/core';
import { AddNamed } from './add-named.tsx';
import type { Field } from './field.ts';
import { ChoiceField, choices, TextField } from './inputs.tsx';
import { declaredKind, KINDS, type JsonSchema } from './json-schema.ts';
import { RemoveButton } from './list-field.tsx';
import classes from './value-field.module.css';

type SchemaOf = Field<JsonSchema | undefined>;

/** The fields of an object's JSON Schema. Keywords that it has no input for are kept as they are. */
export function SchemaField({ field, noun }: { field: SchemaOf; noun: string }) {
  const { properties = {}, required = [] } = field.value ?? {};
  const without = (name: string) => required.filter((other) => other !== name);
  const remove = (name: string) =>
    field.patch({
      properties: Object.fromEntries(Object.entries(properties).filter(([other]) => other !== name)),
      required: without(name),
    });
  return (
    <Stack gap={6}>
      {Object.keys(properties).map((name) => (
        <Property
          key={name}
          name={name}
          field={field.at('properties').at(name)}
          isRequired={required.includes(name)}
          onRequire={(isRequired) => field.patch({ required: isRequired ? [...required, name] : without(name) })}
          onRemove={() => remove(name)}
        />
      ))}
      {field.problems[0] && <Input.Error>{field.problems[0].message}</Input.Error>}
      <AddNamed
        noun={noun}
        taken={Object.keys(properties)}
        onAdd={(name) => field.patch({ type: 'object', properties: { ...properties, [name]: { type: 'string' } } })}
      />
    </Stack>
  );
}

interface PropertyProps {
  name: string;
  field: SchemaOf;
  isRequired: boolean;
  onRequire: (isRequired: boolean) => void;
  onRemove: () => void;
}

function Property({ name, field, isRequired, onRequire, onRemove }: PropertyProps) {
  const kind = declaredKind(field.value);
  const type = { value: kind, error: undefined, set: (next?: string) => field.patch({ type: next }) };
  return (
    <Box role="group" aria-label={name}>
      <Group gap={6}>
        <Text flex="0 0 8rem">{name}</Text>
        <ChoiceField field={type} data={choices(KINDS)} aria-label="Kind" size="xs" w={130} />
        <TextField
          field={field.at('description')}
          aria-label="Meaning"
          placeholder="Meaning"
          size="xs"
          flex="1 1 8rem"
        />
        <Checkbox
          size="xs"
          label="Required"
          checked={isRequired}
          onChange={({ target }) => onRequire(target.checked)}
        />
        <RemoveButton label={`Remove ${name}`} onClick={onRemove} />
      </Group>
      {kind === 'object' && (
        <div className={classes.nested}>
          <SchemaField field={field} noun="field" />
        </div>
      )}
    </Box>
  );
}
