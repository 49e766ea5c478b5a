import { Button, Group, Text } from '@mantine/core';
import { GreenroomError } from '@greenroom/sdk';
import { Failure } from '../ui/failure.tsx';
import { Notice } from '../ui/notice.tsx';
import type { Draft } from './field.ts';

interface SaveFailureProps<Edit> {
  save: { error: Error | null; reset: () => void };
  draft: Draft<Edit>;
  /** What the draft would start from if the form were opened now. */
  theirs: Edit;
  changedBy?: string;
}

/** Why a save was refused. If someone else saved first, it offers to load their version or to keep this one. */
export function SaveFailure<Edit extends { revision?: number }>(props: SaveFailureProps<Edit>) {
  const { save, draft, theirs, changedBy = 'Someone' } = props;
  const isStale = save.error instanceof GreenroomError && save.error.code === 'stale_revision';
  if (!isStale || theirs.revision === draft.value.revision) return <Failure error={save.error} />;
  function takeTheirs() {
    draft.restart(theirs);
    save.reset();
  }
  function keepMine() {
    draft.set({ ...draft.value, revision: theirs.revision });
    save.reset();
  }
  return (
    <Notice tone="unresolved" role="alert">
      <Text fw={600}>{changedBy} changed this while you were editing</Text>
      Nothing was saved, and your typing is still here. If you keep yours, your next save replaces their change.
      <Group gap="xs" mt="xs">
        <Button variant="default" size="xs" onClick={takeTheirs}>
          Discard mine and load theirs
        </Button>
        <Button variant="default" size="xs" onClick={keepMine}>
          Keep mine
        </Button>
      </Group>
    </Notice>
  );
}
