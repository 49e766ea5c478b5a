import { TextInput } from '@mantine/core';
import { useState, type KeyboardEvent } from 'react';
import { AddButton } from './list-field.tsx';

/** Asks for a name, and adds it on Enter or on leaving the input. */
export function AddNamed({ noun, taken, onAdd }: { noun: string; taken: string[]; onAdd: (name: string) => void }) {
  const [typed, setTyped] = useState<string>();
  if (typed === undefined) return <AddButton onClick={() => setTyped('')}>Add {noun}</AddButton>;

  const name = typed.trim();
  const isTaken = taken.includes(name);
  function finish() {
    if (isTaken) return;
    if (name) onAdd(name);
    setTyped(undefined);
  }
  function finishOnEnter(event: KeyboardEvent) {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    finish();
  }
  return (
    <TextInput
      size="xs"
      maw={260}
      aria-label={`Name of the new ${noun}`}
      placeholder={`Name the ${noun}, then press Enter`}
      value={typed}
      error={isTaken && 'That name is in use.'}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={finishOnEnter}
      onBlur={finish}
      autoFocus
    />
  );
}
