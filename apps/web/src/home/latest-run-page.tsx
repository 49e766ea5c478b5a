import { Navigate } from '@tanstack/react-router';
import { useRecentRuns } from '../api/runs.ts';
import { pageOf } from '../results/search.ts';
import { Loaded } from '../ui/loaded.tsx';

/** A fixed address for the newest run of any suite, for links that are made before the run is. */
export const LatestRunPage = () => (
  <Loaded query={useRecentRuns()}>
    {([run]) => (run ? <Navigate {...pageOf(run)} replace /> : <Navigate to="/" replace />)}
  </Loaded>
);
