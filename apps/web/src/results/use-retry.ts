import { decidingAttempt, retryBlocker, type RetryBlocker } from '@greenroom/wording';
import { useConversations, type Attempt, type Run } from '../api/runs.ts';

interface RetryOffers {
  /** Whether a retry could change any conversation that did not pass. */
  helpsRun: boolean;
  helps: (attempt: Attempt | undefined) => boolean;
  /** What must change first, for an attempt that a retry cannot help. */
  blockerOf: (attempt: Attempt | undefined) => RetryBlocker | undefined;
}

/** Where to offer a retry, by the rule that the CLI advises one by. Nothing is offered until that is known. */
export function useRetry(run: Run): RetryOffers {
  const isNeeded = run.status === 'finished' && run.counts.unresolved > 0;
  const query = useConversations(run.id, { outcome: 'unresolved' }, isNeeded);
  const isKnown = !isNeeded || !query.isPending;
  const unresolved = (isNeeded && query.data) || [];
  const helps = (attempt: Parameters<typeof retryBlocker>[0]) => isKnown && !retryBlocker(attempt, run, unresolved);
  // Failed conversations, and unresolved ones past the first page, are not loaded. Only the run's stop can rule them out.
  const hasOthers = run.counts.failed + run.counts.unresolved > unresolved.length;
  return {
    helpsRun: (hasOthers && helps(undefined)) || unresolved.some((one) => helps(decidingAttempt(one)?.result)),
    helps,
    blockerOf: (attempt) => (isKnown ? retryBlocker(attempt, run, unresolved) : undefined),
  };
}
