import { Button, Group, Text } from '@mantine/core';
import { hasStatus } from '../api/client.ts';
import { Failure } from '../ui/failure.tsx';
import { Notice } from '../ui/notice.tsx';

interface SaveFailureProps {
  save: { error: Error | null; reset: () => void };
  /** The revision that the edit started from. */
  revision: number | undefined;
  latest: { revision: number; changedBy?: string } | undefined;
  onTakeTheirs: () => void;
  onKeepMine: () => void;
}

/** Why a save was refused; for an edit that someone else overtook, with the two ways out. */
export function SaveFailure({ save, revision, latest, onTakeTheirs, onKeepMine }: SaveFailureProps) {
  if (!hasStatus(save.error, 409) || !latest || latest.revision === revision) return <Failure error={save.error} />;
  const choosing = (choice: () => void) => () => {
    save.reset();
    choice();
  };
  return (
    <Notice tone="unresolved" role="alert">
      <Text fw={600}>{latest.changedBy ?? 'Someone'} changed this while you were editing</Text>
      Nothing was saved, and your typing is still here. If you keep yours, your next save replaces their change.
      <Group gap="xs" mt="xs">
        <Button variant="default" size="xs" onClick={choosing(onTakeTheirs)}>
          Discard mine and load theirs
        </Button>
        <Button variant="default" size="xs" onClick={choosing(onKeepMine)}>
          Keep mine
        </Button>
      </Group>
    </Notice>
  );
}
