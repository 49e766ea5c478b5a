import { Stack, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { runQuery } from '../api/runs.ts';
import { RunView } from './run-view.tsx';

/** A run without its suite, for a token that opens only the run. */
export function RunPage() {
  const { runId } = useParams({ from: '/runs/$runId' });
  const run = useQuery(runQuery(runId));
  return (
    <Stack>
      <Title order={1}>{run.data?.suiteName ?? 'Results'}</Title>
      <RunView key={runId} runId={runId} />
    </Stack>
  );
}
