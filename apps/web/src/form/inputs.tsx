import {
  Checkbox,
  MultiSelect,
  NumberInput,
  Select,
  Textarea,
  TextInput,
  type CheckboxProps,
  type MultiSelectProps,
  type NumberInputProps,
  type SelectProps,
  type TextareaProps,
  type TextInputProps,
} from '@mantine/core';
import type { Field } from './field.ts';

interface Bound<T> {
  field: Pick<Field<T | undefined>, 'value' | 'error'> & { set(value: T | undefined): void };
  /** Emptying the input leaves an empty text, instead of removing the value. */
  keepEmpty?: boolean;
}

const bound = ({ field, keepEmpty }: Bound<string>) => ({
  value: field.value ?? '',
  error: field.error,
  onChange: ({ target }: { target: { value: string } }) => field.set(target.value || (keepEmpty ? '' : undefined)),
});

export const TextField = ({ field, keepEmpty, ...input }: Bound<string> & TextInputProps) => (
  <TextInput {...bound({ field, keepEmpty })} {...input} />
);

export const ProseField = ({ field, keepEmpty, ...input }: Bound<string> & TextareaProps) => (
  <Textarea autosize minRows={2} maxRows={18} {...bound({ field, keepEmpty })} {...input} />
);

export const NumberField = ({ field, ...input }: Bound<number> & NumberInputProps) => (
  <NumberInput
    value={field.value ?? ''}
    error={field.error}
    // Half-typed numbers, such as "1." or "-", arrive as text.
    onValueChange={({ floatValue }, { source }) => String(source) === 'event' && field.set(floatValue)}
    {...input}
  />
);

export function ChoiceField<T extends string>({ field, ...input }: Bound<T> & SelectProps) {
  return (
    <Select
      value={field.value ?? null}
      error={field.error}
      allowDeselect={false}
      clearButtonProps={{ 'aria-label': 'Clear' }}
      onChange={(value) => field.set((value ?? undefined) as T | undefined)}
      {...input}
    />
  );
}

export const choices = (labels: Record<string, string>) =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

/** Unchecking removes the value instead of setting it to false. */
export const FlagField = ({ field, ...input }: Bound<boolean> & CheckboxProps) => (
  <Checkbox
    checked={field.value ?? false}
    error={field.error}
    onChange={({ target }) => field.set(target.checked || undefined)}
    {...input}
  />
);

export function ChoicesField<T extends string>({
  field,
  ...input
}: { field: Field<T[] | undefined> } & MultiSelectProps) {
  return (
    <MultiSelect
      value={field.value ?? []}
      error={field.problems[0]?.message}
      onChange={(values) => field.set(values.length ? (values as T[]) : undefined)}
      {...input}
    />
  );
}
