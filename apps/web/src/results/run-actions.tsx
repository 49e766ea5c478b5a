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
  // A comparison counts first verdicts, so a retry can only settle what it left open.
  const helps = run.verdict ? run.outcome === 'unresolved' && (helpsRun || run.verdict === 'inconclusive') : helpsRun;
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
      {canEditResults && helps && (
        <ActionButton act={retry}>{run.verdict ? 'Play what is undecided' : 'Retry what did not pass'}</ActionButton>
      )}
      {canEditResults && <RescoreButton run={run} />}
      <DownloadMenu run={run} />
    </Group>
  );
}
