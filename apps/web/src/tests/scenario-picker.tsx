import { MultiSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useState } from 'react';
import { useScenarios, useSuiteId } from '../api/suites.ts';

interface ScenarioPickerProps {
  label: string;
  placeholder?: string;
  value: string[];
  error?: string;
  maxValues?: number;
  onChange: (ids: string[]) => void;
}

/** Searches on the server, since a suite can be far too long to list. */
export function ScenarioPicker({ value, placeholder, ...input }: ScenarioPickerProps) {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 150);
  const found = useScenarios(useSuiteId(), { search: search || undefined }).data ?? [];
  return (
    <MultiSelect
      {...input}
      value={value}
      placeholder={value.length ? undefined : placeholder}
      data={found.map(({ id, scenario }) => ({ value: id, label: scenario.name }))}
      searchable
      searchValue={typed}
      onSearchChange={setTyped}
      filter={({ options }) => options}
      nothingFoundMessage="No scenario matches"
    />
  );
}
