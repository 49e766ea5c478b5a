import { Button, Input, Stack } from '@mantine/core';
import { useState } from 'react';
import { fitsIn, isObject, plainJson, type Json } from '@greenroom/json';
import { grouped } from '@greenroom/wording';
import type { Field } from './field.ts';
import { AddButton } from './list-field.tsx';
import { operatorsOf } from './matchers.ts';
import { StatePicker } from './state-picker.tsx';
import { placeInState } from './templates.ts';
import { ValueField } from './value-field.tsx';

type Fields = Record<string, unknown>;

const LONGEST_COPIED = 1000;
const LINES_AT_FIRST = 50;

interface StateFieldProps {
  field: Field<Fields | undefined>;
  label: string;
  /** The label is shown elsewhere. */
  hidesLabel?: boolean;
  /** The tool's inputs, which a key or a value may echo. */
  inputs?: string[];
  /** The state must have these fields. Otherwise they are a merge patch, which changes it. */
  isCompared?: boolean;
}

/** A new line starts from what the state holds there, which gives its input the right type. */
function firstValueFor(example: Json = ''): Json {
  if (isObject(example)) return {};
  return fitsIn(example, LONGEST_COPIED) ? plainJson(example) : Array.isArray(example) ? [] : '';
}

/** Some fields of a world's state, at any depth, with one line for each. */
export function StateField({ field, label, hidesLabel, inputs, isCompared }: StateFieldProps) {
  const [isPicking, setPicking] = useState(false);
  const [count, setCount] = useState(LINES_AT_FIRST);
  const isGroup = (value: unknown): value is Fields =>
    isObject(value) && Object.keys(value).length > 0 && !(isCompared && operatorsOf(value).length);
  const pathsIn = (group: Fields): string[][] =>
    Object.entries(group).flatMap(([key, value]) =>
      isGroup(value) ? pathsIn(value).map((path) => [key, ...path]) : [[key]],
    );
  // A group goes with its last field, since an empty one would mean something else.
  const at = (path: string[]) =>
    path.reduce((group, key) => group.as<Fields>().orNothing().at(key), field.as<unknown>());

  const paths = pathsIn(field.value ?? {});
  function add(path: string[], example?: Json) {
    setCount(Infinity);
    if (at(path).value !== undefined) return;
    // A line for a whole group, such as a matcher on it, gives way to a line for one of its fields.
    const replaced = paths.find((line) => line.every((key, depth) => key === path[depth])) ?? path;
    at(replaced).set(
      path.slice(replaced.length).reduceRight((value, key) => ({ [key]: value }), firstValueFor(example)),
    );
  }
  return (
    <Input.Wrapper role="group" aria-label={label} label={!hidesLabel && label} labelElement="div">
      <Stack gap={6} mt={hidesLabel ? 0 : 6} style={{ '--name-width': '3fr' }}>
        {paths.slice(0, count).map((path) => (
          <ValueField
            key={JSON.stringify(path)}
            label={placeInState(path)}
            field={at(path)}
            inputs={inputs}
            isCompared={isCompared}
            nullMeans={isCompared ? 'Empty (null)' : 'Deleted from the state'}
            onRemove={() => at(path).set(undefined)}
          />
        ))}
        {paths.length > count && (
          <Button variant="subtle" size="compact-sm" mr="auto" onClick={() => setCount(Infinity)}>
            Show all {grouped(paths.length)} fields
          </Button>
        )}
        {field.error && <Input.Error>{field.error}</Input.Error>}
        {isPicking ? (
          <StatePicker inputs={inputs} onPick={add} onClose={() => setPicking(false)} />
        ) : (
          <AddButton onClick={() => setPicking(true)}>Add a field of the state</AddButton>
        )}
      </Stack>
    </Input.Wrapper>
  );
}
