import { Paper, Stack } from '@mantine/core';
import { Navigate, useParams } from '@tanstack/react-router';
import { useSuiteRuns } from '../api/runs.ts';
import { Empty } from '../ui/empty.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { RunPicker } from './run-picker.tsx';
import { RunView } from './run-view.tsx';
import { resultsOf, useOpenConversation } from './search.ts';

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
