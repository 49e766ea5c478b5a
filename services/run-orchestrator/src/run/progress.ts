// What a run keeps of each conversation: its attempts, its outcome, and how it went before retries and reviews.
import { parseAttemptId, type Counts, type EventData, type Outcome } from '@greenroom/contracts';
import { decisionOf, inBrief, type Tried } from '@greenroom/history';

export interface AttemptProgress extends Tried {
  /** How far its two streams have been sealed; 0 before it is first settled. */
  sealed: { attempt: number; evaluation: number };
  outcomeBeforeReviews?: Outcome;
  /** Its verdicts come from criteria or a judge other than the run's own. */
  isJudgedOtherwise?: boolean;
  /** The same, once the rescore that was last asked for has succeeded. */
  willBeJudgedOtherwise?: boolean;
}

export interface Progress {
  attempts: readonly AttemptProgress[];
  /** Automatic attempts since the last that was asked for. */
  recoveries: number;
  outcome?: Outcome;
  recovered?: boolean;
  passedFirstTime?: boolean;
  outcomeBeforeReviews?: Outcome;
}

type Settled = Pick<EventData['AttemptSettled'], 'attemptId' | 'result' | 'seal'>;

/** A conversation's attempts once this one has been settled. */
export function attemptsAfter({ attempts }: Progress, { attemptId, result, seal }: Settled): AttemptProgress[] {
  const place = parseAttemptId(attemptId).number - 1;
  const attempt = attempts[place]!;
  const isJudgedOtherwise = result.rescoreFault ? attempt.isJudgedOtherwise : attempt.willBeJudgedOtherwise;
  return attempts.with(place, {
    trigger: attempt.trigger,
    result: inBrief(result),
    outcomeBeforeReviews: result.outcomeBeforeReviews,
    isJudgedOtherwise,
    willBeJudgedOtherwise: isJudgedOtherwise,
    sealed: { attempt: seal.attempt.version, evaluation: seal.evaluation.version },
  });
}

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
