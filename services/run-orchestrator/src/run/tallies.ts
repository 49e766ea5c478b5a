// The counts that a run keeps beside its outcomes, so that later work cannot improve on how it first went.
import { parseAttemptId, type Counts, type EventData, type Outcome } from '@greenroom/contracts';
import { decisionOf } from '@greenroom/history';
import type { AttemptProgress, Progress } from './state.ts';

export type Settled = Pick<EventData['AttemptSettled'], 'attemptId' | 'result' | 'seal'>;

export function recount(counts: Counts, from: Outcome | undefined, to: Outcome): Counts {
  const next = { ...counts };
  if (from) next[from]--;
  next[to]++;
  return next;
}

/** A first attempt's first evaluation decides. A late call is the agent's own doing, so it can still undo a pass. */
export function hasPassedFirstTime(before: Progress, { attemptId, result, seal }: Settled): boolean {
  const { attempts, passedFirstTime = false } = before;
  if (parseAttemptId(attemptId).number !== 1) return passedFirstTime;
  const passes = (result.outcomeBeforeReviews ?? result.outcome) === 'passed';
  const { result: earlier, sealed } = attempts[0]!;
  if (!earlier) return passes;
  return passedFirstTime && (passes || seal.attempt.version <= sealed.attempt);
}

/** What a conversation would come to without its reviews, if they changed any of its attempts. */
export function outcomeWithoutReviews(attempts: readonly AttemptProgress[]): Outcome | undefined {
  if (!attempts.some(({ outcomeBeforeReviews }) => outcomeBeforeReviews)) return undefined;
  const unreviewed = attempts.map(({ trigger, result, outcomeBeforeReviews }) => ({
    trigger,
    result: result && { ...result, outcome: outcomeBeforeReviews ?? result.outcome },
  }));
  return decisionOf(unreviewed, { recovering: false })?.outcome;
}
