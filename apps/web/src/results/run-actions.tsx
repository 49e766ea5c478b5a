import { Group } from '@mantine/core';
import { body } from '@greenroom/sdk';
import { api } from '../api/client.ts';
import { inRun, type Run } from '../api/runs.ts';
import { useCanEditResults, WritersOnly } from '../session/permissions.tsx';
import { ActionButton } from '../ui/action-button.tsx';
import { DownloadMenu } from './download-menu.tsx';
import { RescoreButton } from './rescore-button.tsx';
import { useRetry } from './use-retry.ts';

export function RunActions({ run }: { run: Run }) {
  const canEditResults = useCanEditResults(run);
  const { helpsRun } = useRetry(run);
  const cancel = () => body(api.POST('/v1/runs/{runId}/cancel', inRun(run.id)));
  const retry = () => body(api.POST('/v1/runs/{runId}/retry', { ...inRun(run.id), body: {} }));
  if (run.status === 'running') {
    return (
      <WritersOnly>
        <ActionButton act={cancel} disabled={Boolean(run.stop)}>
          Cancel run
        </ActionButton>
      </WritersOnly>
    );
  }
  return (
    <Group gap="xs">
      {canEditResults && helpsRun && <ActionButton act={retry}>Retry what did not pass</ActionButton>}
      {canEditResults && <RescoreButton runId={run.id} />}
      <DownloadMenu run={run} />
    </Group>
  );
}
