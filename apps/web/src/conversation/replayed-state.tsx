import { Box, Button, Loader } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { JsonObject } from '@greenroom/json';
import { body, type Schemas } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import { api } from '../api/client.ts';
import { HOLDS_STATE } from '../api/worlds.ts';
import { Failure } from '../ui/failure.tsx';
import { saveFile } from '../ui/files.ts';
import { Panel } from '../ui/panel.tsx';
import { StateBrowser } from '../world/state-browser.tsx';
import { fileOf } from '../world/state-file.ts';

/** The world's state at the moment that is replayed. An attempt without a world shows nothing. */
export function ReplayedState({ replay: { at, attempt } }: { replay: Schemas['AttemptReplay'] }) {
  const changes = attempt.transcript.reduce((sum, step) => sum + (step.changes?.length ?? 0), 0);
  const params = { path: { attemptId: attempt.id }, query: { at, state: true } };
  const { data, error, isPlaceholderData } = useQuery({
    // Most events change nothing, and moving across those does not download the state again.
    queryKey: ['replayed state', attempt.id, changes],
    queryFn: ({ signal }) => body(api.GET('/v1/attempts/{attemptId}/replay', { params, signal })),
    placeholderData: keepPreviousData,
    ...HOLDS_STATE,
  });
  const state = data?.state as JsonObject | undefined;
  if (!state) return <Failure error={error} />;
  const download = (
    <Button variant="default" size="xs" onClick={() => saveFile(`state at event ${at}.json`, fileOf(state))}>
      Download
    </Button>
  );
  return (
    <Panel
      title="State"
      about={changes ? `At this moment, after ${counted(changes, 'change')}` : 'As it was at the start'}
      actions={isPlaceholderData ? <Loader size={18} my={6} aria-label="Loading" role="status" /> : download}
    >
      <Box opacity={isPlaceholderData ? 0.4 : 1} aria-busy={isPlaceholderData}>
        <StateBrowser state={state} />
      </Box>
    </Panel>
  );
}
