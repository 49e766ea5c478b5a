// What to do about a conversation that did not pass: change something first, or just try it again.
import type { AttemptReport, AttemptResult, Conversation, Run, Verdict } from '@greenroom/contracts';
import { decidingAttempt } from './conversations.ts';

/** Why a conversation is unresolved when a criterion never arose, and what to change. */
export interface MissedPoint {
  title: string;
  reason: string;
  advice: string;
}

const OWN_NEVER_AROSE: MissedPoint = {
  title: 'The test missed its point',
  reason: 'a criterion of its own never arose',
  advice: 'Change the scenario so that it arises, or make the criterion shared or feedback-only.',
};

const NOTHING_TESTED: MissedPoint = {
  title: 'Nothing was tested',
  reason: 'none of the shared criteria arose',
  advice: 'Give the scenario a criterion of its own.',
};

const neverArose = ({ outcome }: Pick<Verdict, 'outcome'>) => outcome === 'not_applicable';

/** A scenario's own criteria must all arise. Shared ones need not, unless nothing else was tested. */
export function missedPointIn(verdicts: readonly Verdict[]): MissedPoint | undefined {
  const required = verdicts.filter((verdict) => verdict.required);
  if (!required.some(neverArose) || required.some(({ outcome }) => outcome === 'failed')) return undefined;
  if (required.some((verdict) => neverArose(verdict) && !verdict.shared)) return OWN_NEVER_AROSE;
  return required.every(neverArose) ? NOTHING_TESTED : undefined;
}

/** An attempt as either view has it: with all its verdicts, or in brief as listings give it. */
type Evaluated =
  | Pick<AttemptReport, 'outcome' | 'fault' | 'criteria'>
  | Pick<AttemptResult, 'outcome' | 'fault' | 'unmet' | 'neverArose'>;

export function missedPointOf(attempt: Evaluated): MissedPoint | undefined {
  if (attempt.outcome !== 'unresolved') return undefined;
  if ('criteria' in attempt) return missedPointIn(attempt.criteria);
  const missed = attempt.unmet.find(neverArose);
  if (!missed) return undefined;
  return attempt.neverArose?.some(({ id }) => id === missed.id) ? NOTHING_TESTED : OWN_NEVER_AROSE;
}

export const missedPointInWords = (missed?: MissedPoint): string | undefined =>
  missed && `${missed.title}, since ${missed.reason}. ${missed.advice}`;

/** A required criterion rests on steps that the agent, as it is set up, never shows. */
function hasBlindSpot(attempt: Evaluated): boolean {
  const verdicts = 'criteria' in attempt ? attempt.criteria.filter(({ required }) => required) : attempt.unmet;
  const isBlind = ({ outcome, gap }: Pick<Verdict, 'outcome' | 'gap'>) =>
    outcome === 'unresolved' && (gap === 'not_visible' || gap === 'endpoint_unproven');
  return attempt.outcome === 'unresolved' && verdicts.some(isBlind);
}

/** What must change before another attempt is worth making: the run's budget, or the suite or its settings. */
export type RetryBlocker = 'budget' | 'fix';

/**
 * Why retrying an attempt would end the same way, if it would. A retry keeps the run's plan, its settings and what it
 * has spent. `attempt` is undefined for a conversation that never began. `unresolved` are the run's unresolved
 * conversations, or the first of them, where the fault that stopped the run is looked for.
 */
export function retryBlocker(
  attempt: Evaluated | undefined,
  { stop }: Pick<Run, 'stop'>,
  unresolved: readonly Pick<Conversation, 'attempts'>[],
): RetryBlocker | undefined {
  if (stop?.reason === 'budget') return 'budget';
  if (stop?.reason === 'fault') {
    const faults = unresolved.map((one) => decidingAttempt(one)?.result?.fault);
    if (faults.find((fault) => fault?.message === stop.message)?.kind !== 'outage') return 'fix';
  }
  return attempt && (attempt.fault?.kind === 'rejected' || missedPointOf(attempt) || hasBlindSpot(attempt))
    ? 'fix'
    : undefined;
}
