import { Select, Textarea } from '@mantine/core';
import type { Field } from './field.ts';
import { NumberField, ProseField } from './inputs.tsx';
import { kindOf, type JsonSchema } from './json-schema.ts';
import { templateInWords } from './templates.ts';

interface ScalarInputProps {
  field: Field<unknown>;
  schema?: JsonSchema;
  label: string;
  /** Emptying the input leaves a blank value, instead of removing the field. */
  keepEmpty: boolean;
  nullMeans?: string;
}

const nameOf = (option: unknown) => (option === true ? 'Yes' : option === false ? 'No' : String(option));

export function ScalarInput({ field, schema, label, keepEmpty, nullMeans }: ScalarInputProps) {
  const common = { 'aria-label': label, size: 'xs', placeholder: field.value === null ? 'null' : undefined };
  const kind = kindOf(field.value, schema);
  const meaning = field.value === null ? nullMeans : templateInWords(field.value);
  if (meaning) return <Textarea {...common} readOnly autosize variant="filled" value={meaning} error={field.error} />;

  const listed = schema?.enum ?? (kind === 'boolean' ? [true, false] : undefined);
  if (listed) {
    const options = [...new Set(field.value === undefined ? listed : [...listed, field.value])];
    return (
      <Select
        {...common}
        data={options.map((option, index) => ({ value: String(index), label: nameOf(option) }))}
        value={field.value === undefined ? null : String(options.indexOf(field.value))}
        onChange={(index) => field.set(index === null ? undefined : options[Number(index)])}
        allowDeselect={!keepEmpty}
        error={field.error}
      />
    );
  }

  if (kind === 'string') return <ProseField {...common} minRows={1} field={field.as<string>()} keepEmpty={keepEmpty} />;
  const set = (value: number | undefined) => field.set(value ?? (keepEmpty ? 0 : undefined));
  return <NumberField {...common} field={{ value: field.value as number | undefined, error: field.error, set }} />;
}
