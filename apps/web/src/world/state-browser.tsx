import { Anchor, Breadcrumbs, Group, Stack, Text } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import { childOf, fitsIn, valueAt, type Json, type JsonObject, type StatePath } from '@greenroom/json';
import { counted, grouped } from '@greenroom/wording';
import { SearchInput } from '../ui/search-input.tsx';
import { Value } from '../ui/value.tsx';

/** A part with more characters than this is listed by its keys. */
const LONGEST_SHOWN_WHOLE = 2000;
const MOST_LISTED = 20;
const LONGEST_PREVIEW = 80;

interface StateBrowserProps {
  state: JsonObject;
  /** Shows a part that is small enough to be shown whole. */
  children?: (part: Json, path: StatePath) => ReactNode;
}

const hasParts = (value?: Json): value is JsonObject | Json[] => typeof value === 'object' && value !== null;

export const nameOfKey = (key: string | number): string => (typeof key === 'number' ? `Item ${key + 1}` : key);

/** A state of any size. It draws only the part that has been opened. */
export function StateBrowser({ state, children = (part) => <Value value={part} /> }: StateBrowserProps) {
  const [opened, open] = useState<StatePath>([]);
  // What was opened may have been removed since.
  const missing = opened.findIndex((_, depth) => valueAt(state, opened.slice(0, depth + 1)) === undefined);
  const path = missing < 0 ? opened : opened.slice(0, missing);
  const part = valueAt(state, path) as Json;
  const names = ['All of it', ...path.map(nameOfKey)];
  return (
    <Stack gap="xs">
      {path.length > 0 && (
        <Breadcrumbs separator="›" separatorMargin={6} style={{ flexWrap: 'wrap' }}>
          {names.slice(0, -1).map((name, depth) => (
            <Opener key={depth} onClick={() => open(path.slice(0, depth))}>
              {name}
            </Opener>
          ))}
          <b>{names.at(-1)}</b>
        </Breadcrumbs>
      )}
      <Part key={JSON.stringify(path)} part={part} onOpen={(key) => open([...path, key])}>
        {children(part, path)}
      </Part>
    </Stack>
  );
}

interface EntriesProps {
  part: JsonObject | Json[];
  onOpen: (key: string | number) => void;
}

function Part({ part, onOpen, children }: Pick<EntriesProps, 'onOpen'> & { part: Json; children: ReactNode }) {
  // A part that grows as someone types must not turn into a list under their hands.
  const [wasSmall] = useState(() => fitsIn(part, LONGEST_SHOWN_WHOLE));
  const isWhole = fitsIn(part, LONGEST_SHOWN_WHOLE * (wasSmall ? 2 : 1));
  return isWhole || !hasParts(part) ? children : <Entries part={part} onOpen={onOpen} />;
}

function previewOf(value?: Json): string {
  if (Array.isArray(value)) return counted(value.length, 'item');
  return hasParts(value) ? counted(Object.keys(value).length, 'field') : String(value).slice(0, LONGEST_PREVIEW);
}

function Entries({ part, onOpen }: EntriesProps) {
  const [search = '', setSearch] = useState<string>();
  const keys = useMemo(() => (Array.isArray(part) ? [...part.keys()] : Object.keys(part)), [part]);
  const { count, listed } = useMemo(() => {
    const sought = search.toLowerCase();
    const found = sought ? keys.filter((key) => nameOfKey(key).toLowerCase().includes(sought)) : keys;
    // Among many numbered keys, the one that was typed in full must not be crowded out.
    const first = found.filter((key) => String(key) === search);
    const shown = [...new Set([...first, ...found.slice(0, MOST_LISTED)])];
    return { count: found.length, listed: shown.map((key) => ({ key, preview: previewOf(childOf(part, key)) })) };
  }, [part, keys, search]);
  return (
    <Stack gap={4}>
      {keys.length > MOST_LISTED && (
        <Group gap="xs" mb={4}>
          <SearchInput label={Array.isArray(part) ? 'Find by number' : 'Find by name'} onSearch={setSearch} />
          <Text size="xs" c="dimmed" role="status">
            {listed.length} of {grouped(count)}
          </Text>
        </Group>
      )}
      {listed.map(({ key, preview }) => (
        <Group key={key} gap="xs" align="baseline">
          <Opener miw="5rem" onClick={() => onOpen(key)}>
            {nameOfKey(key)}
          </Opener>
          <Text c="dimmed">{preview}</Text>
        </Group>
      ))}
    </Stack>
  );
}

const Opener = (props: { onClick: () => void; miw?: string; children: ReactNode }) => (
  <Anchor component="button" type="button" ta="left" inherit {...props} />
);
