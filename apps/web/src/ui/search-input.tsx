import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';

interface SearchInputProps {
  label: string;
  initial?: string;
  onSearch: (search: string | undefined) => void;
}

export function SearchInput({ label, initial, onSearch }: SearchInputProps) {
  const search = useDebouncedCallback((text: string) => onSearch(text.trim() || undefined), 150);
  return (
    <TextInput
      type="search"
      size="xs"
      flex="1 1 10rem"
      maw={280}
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={14} />}
      defaultValue={initial}
      // Inside a form, Enter would save it.
      onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      onChange={({ target }) => search(target.value)}
    />
  );
}
