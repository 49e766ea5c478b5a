import { Combobox, Loader, TextInput, useCombobox } from '@mantine/core';
import { createContext, use, useEffect, useMemo, useState, type KeyboardEvent } from 'react';
import { childOf, withPatch, type Json, type JsonObject } from '@greenroom/json';
import { useSuiteId } from '../api/suites.ts';
import { useWorld } from '../api/worlds.ts';
import { messageOf } from '../ui/failure.tsx';
import { canLookUp, echoedBy, echoOf, placeInState } from './templates.ts';

const MOST_OFFERED = 30;

/** The scenario that is being edited: its own part of the starting state, and whether it has any state to read. */
export const ScenarioState = createContext<{ patch?: object; hasState: boolean }>({ hasState: false });

interface StatePickerProps {
  /** The tool's inputs, any of which may stand for a key. */
  inputs?: string[];
  /** The field is only read, so it may be inside a list. A list is otherwise compared or replaced whole. */
  isLookUp?: boolean;
  /** `example` is what the starting state holds there. */
  onPick: (path: string[], example?: Json) => void;
  onClose: () => void;
}

interface Option {
  label: string;
  path: string[];
  /** Choosing it offers the fields inside it. */
  opens: boolean;
}

/** Where a key comes from the call, the first entry shows what all of them look like. */
const exampleAt = (state: JsonObject, path: string[]) =>
  path.reduce<Json | undefined>(
    (parent, key) => childOf(parent, echoedBy(key) ? (Object.keys(parent ?? {})[0] ?? '') : key),
    state,
  );

/** Names a field of the state, one key at a time. It offers the starting state's keys, and takes new ones. */
export function StatePicker({ inputs = [], isLookUp, onPick, onClose }: StatePickerProps) {
  const { data, error, isPending } = useWorld(useSuiteId());
  const { patch } = use(ScenarioState);
  const state = useMemo(() => withPatch(data?.world.state as Json, (patch ?? {}) as JsonObject), [data, patch]);
  const [path, setPath] = useState<string[]>([]);
  const [typed, setTyped] = useState('');
  const parent = useMemo(() => exampleAt(state, path), [state, path]);
  const keys = useMemo(() => Object.keys(parent ?? {}), [parent]);

  const search = typed.trim();
  const isUsable = (key: string) => !isLookUp || canLookUp(key);
  const hasParts = (value?: Json) => typeof value === 'object' && value !== null && (isLookUp || !Array.isArray(value));
  const option = (label: string, key: string, opens = false): Option => ({ label, path: [...path, key], opens });
  const isKnown = childOf(parent, search) !== undefined;
  const found = keys
    .values()
    .filter((key) => key !== search && key.toLowerCase().includes(search.toLowerCase()))
    .take(MOST_OFFERED);
  const options = [
    ...[...(isKnown ? [search] : []), ...found]
      .filter(isUsable)
      .map((key) => option(key, key, hasParts(childOf(parent, key)))),
    ...(search && !isKnown && isUsable(search)
      ? [option(`New field “${search}”`, search), option(`New group of fields “${search}”`, search, true)]
      : []),
  ];
  if (path.length && !search) {
    const opens = !keys.length || hasParts(childOf(parent, keys[0]!));
    const fromCall = inputs.map(echoOf).filter(isUsable);
    const echoes = fromCall.map((key) => option(`The one that the agent gives as ${echoedBy(key)}`, key, opens));
    options.unshift({ label: `All of ${placeInState(path)}`, path, opens: false }, ...echoes);
  }

  const combobox = useCombobox({ opened: true });
  const { selectFirstOption, resetSelectedOption } = combobox;
  useEffect(() => {
    if (search) selectFirstOption();
    else resetSelectedOption();
  }, [search, selectFirstOption, resetSelectedOption]);

  function choose({ path: chosen, opens }: Option) {
    setTyped('');
    if (opens) return setPath(chosen);
    onPick(chosen, exampleAt(state, chosen));
    onClose();
  }
  function onKeyDown(event: KeyboardEvent) {
    // Enter would otherwise save the form.
    if (event.key === 'Enter') event.preventDefault();
    if (event.key === 'Escape') onClose();
    if (event.key === 'Backspace' && !typed) setPath(path.slice(0, -1));
  }
  return (
    <Combobox store={combobox} size="xs" onOptionSubmit={(place) => choose(options[Number(place)]!)}>
      <Combobox.Target withExpandedAttribute>
        <TextInput
          size="xs"
          aria-label="Field of the state"
          description={path.length > 0 && `In ${placeInState(path)}`}
          placeholder="Choose a field, or type its name"
          value={typed}
          error={error && messageOf(error)}
          rightSection={isPending && <Loader size={14} />}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={onKeyDown}
          onBlur={onClose}
          data-mantine-stop-propagation
          autoFocus
        />
      </Combobox.Target>
      <Combobox.Dropdown hidden={isPending || !options.length}>
        <Combobox.Options aria-label="Fields of the state" mah={240} style={{ overflowY: 'auto' }}>
          {!isPending &&
            options.map(({ label, opens }, place) => (
              <Combobox.Option key={place} value={String(place)}>
                {label}
                {opens && <span aria-hidden> ›</span>}
              </Combobox.Option>
            ))}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}
