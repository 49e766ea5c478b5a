import { Paper, Stack, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Navigate, useParams } from '@tanstack/react-router';
import { runQuery, useRecentRuns, useSuiteRuns } from '../api/runs.ts';
import { Empty } from '../ui/empty.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { RunPicker } from './run-picker.tsx';
import { RunView } from './run-view.tsx';
import { pageOf, resultsOf, useOpenConversation } from './search.ts';

export function LatestResultsPage() {
  const { suiteId } = useParams({ from: '/suites/$suiteId' });
  const start = (
    <ButtonLink to="/suites/$suiteId" params={{ suiteId }}>
      Go to the overview
    </ButtonLink>
  );
  return (
    <Loaded query={useSuiteRuns(suiteId)}>
      {([latest]) =>
        latest ? (
          <Navigate {...resultsOf(suiteId, latest.id)} replace />
        ) : (
          <Paper>
            <Empty title="No runs yet" action={start}>
              Start a run, and its conversations appear here as they happen.
            </Empty>
          </Paper>
        )
      }
    </Loaded>
  );
}

export function ResultsPage() {
  const { suiteId, runId } = useParams({ from: '/suites/$suiteId/results/$runId' });
  const conversation = useOpenConversation();
  return (
    <Stack>
      {!conversation && <RunPicker suiteId={suiteId} runId={runId} />}
      <RunView key={runId} runId={runId} />
    </Stack>
  );
}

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

/** A fixed address for the newest run of any suite, for links that are made before the run is. */
export const LatestRunPage = () => (
  <Loaded query={useRecentRuns()}>
    {([run]) => (run ? <Navigate {...pageOf(run)} replace /> : <Navigate to="/" replace />)}
  </Loaded>
);
