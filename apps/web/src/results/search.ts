import { useSearch } from '@tanstack/react-router';
import type { Outcome, Run } from '../api/runs.ts';

export const OUTCOMES = ['failed', 'unresolved', 'passed'] as const;

/** What is open within a run. Conversations, attempts and pages count from 1, as people do. */
export interface RunSearch {
  outcome?: Outcome;
  page?: number;
  conversation?: number;
  attempt?: number;
  /** The event that a replay has reached. */
  at?: number;
}

const positive = (value: unknown) => (Number.isInteger(value) && Number(value) > 0 ? Number(value) : undefined);

export const runSearchOf = (search: Record<string, unknown>): RunSearch => ({
  outcome: OUTCOMES.find((outcome) => outcome === search.outcome),
  page: positive(search.page),
  conversation: positive(search.conversation),
  attempt: positive(search.attempt),
  at: positive(search.at),
});

export const useRunSearch = (): RunSearch => useSearch({ strict: false });

/** Subscribes to the open conversation alone, so that a change of filter or page does not render the caller again. */
export const useOpenConversation = (): number | undefined =>
  useSearch({ strict: false, select: ({ conversation }) => conversation });

/** Link props that change what is open, within the run on screen. */
export const runLink = (changes: RunSearch) => ({
  to: '.' as const,
  search: (search: RunSearch) => ({ ...search, ...changes }),
  activeOptions: { exact: true },
});

export const conversationAt = (index: number) =>
  runLink({ conversation: index + 1, attempt: undefined, at: undefined });

/** Link props that open a run, or one of its conversations, from anywhere in its suite. */
export const resultsOf = (suiteId: string, runId: string, index?: number) => ({
  to: '/suites/$suiteId/results/$runId' as const,
  params: { suiteId, runId },
  search: index === undefined ? {} : { conversation: index + 1 },
});

/** Link props for a run. One that was opened from an audit file has no suite here, so it gets a page of its own. */
export const pageOf = ({ id, suiteId, signer }: Run) =>
  signer ? ({ to: '/runs/$runId', params: { runId: id } } as const) : resultsOf(suiteId, id);
