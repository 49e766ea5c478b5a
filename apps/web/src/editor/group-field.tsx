import { Autocomplete } from '@mantine/core';
import { useGroups, useSuiteId } from '../api/suites.ts';
import type { Field } from '../form/field.ts';

export function GroupField({ field, description }: { field: Field<string | undefined>; description?: string }) {
  const groups = useGroups(useSuiteId()).data;
  return (
    <Autocomplete
      label="Group"
      description={description}
      placeholder="None"
      data={groups?.map(({ name }) => name)}
      value={field.value ?? ''}
      error={field.error}
      onChange={(name) => field.set(name || undefined)}
    />
  );
}
