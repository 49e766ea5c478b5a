import {
  CHANGES,
  type ChangeCounts,
  type Comparison,
  type NewEvent,
  type Replay,
  type RunEventType,
} from '@greenroom/contracts';
import { advance, type AdvanceContext } from './advance.ts';
import { apply, draftOf, type RunState } from './state.ts';

type RunEvent = NewEvent<RunEventType>;

/** Where the comparison stands after these further events, which finish it, and what it would play next. */
export type ReadStanding = (pending: RunEvent[]) => Promise<{ comparison: Comparison; replays: Replay[] }>;

/**
 * A comparison ends with its verdict, and only once that is no longer in doubt. Given events that would finish one,
 * this gives them with the next round, or with the verdict, in the place of that finish.
 */
export async function withNextRound(
  state: RunState,
  events: RunEvent[],
  context: AdvanceContext,
  readStanding: ReadStanding,
): Promise<RunEvent[]> {
  const finish = events.at(-1);
  if (state.run.kind !== 'comparison' || finish?.type !== 'RunFinished') return events;
  const pending = events.slice(0, -1);
  const draft = draftOf(state);
  for (const event of pending) apply(draft, event);
  let { comparison, replays } = await readStanding(events);

  // A review or a rescore may raise a doubt too, but neither is a request to call the agent.
  if (replays.length && !draft.finished && !draft.stop && draft.work.kind !== 'rescore') {
    const round: RunEvent = { type: 'RoundStarted', data: { replays, total: draft.run.total + replays.length } };
    apply(draft, round);
    const next = advance(draft, [], context);
    if (next[0]?.type !== 'RunStopped') return [...pending, round, ...next];
    // The budget is spent, so the round is not begun.
    pending.push(next[0]);
    ({ comparison } = await readStanding([...pending, finish]));
  }
  const { outcome, verdict } = comparison;
  const beforeReviews = { outcome: draft.isOverruled ? undefined : outcome, counts: draft.countsBeforeReviews };
  return [
    ...pending,
    { type: 'RunFinished', data: { ...finish.data, outcome, verdict, changes: changesIn(comparison), beforeReviews } },
  ];
}

function changesIn({ scenarios, unproven }: Comparison): ChangeCounts {
  const counts = CHANGES.map((change) => [change, scenarios.filter((scenario) => scenario.change === change).length]);
  return { ...Object.fromEntries(counts), unproven: unproven.length } as ChangeCounts;
}
