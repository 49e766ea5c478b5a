import type { AttemptResult, Step, Verdict } from '@greenroom/contracts';
import { worstOf } from './ruling.ts';

export type VerdictsOutcome = Pick<
  AttemptResult,
  'outcome' | 'outcomeBeforeReviews' | 'score' | 'unmet' | 'arose' | 'neverArose'
>;

const neverArose = ({ outcome }: Verdict): boolean => outcome === 'not_applicable';

/**
 * The verdicts that decide an attempt. Feedback-only criteria have no say. Nor has a shared criterion that never arose,
 * unless nothing else was tested. A scenario's own does, since the test then missed its point.
 */
export function decidingVerdicts(verdicts: readonly Verdict[]): Verdict[] {
  const required = verdicts.filter((verdict) => verdict.required);
  const deciding = required.filter((verdict) => !(verdict.shared && neverArose(verdict)));
  return deciding.length ? deciding : required;
}

const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length ? list : undefined);

/** What an attempt's verdicts come to. */
export function outcomeOfVerdicts(verdicts: readonly Verdict[]): VerdictsOutcome {
  const deciding = decidingVerdicts(verdicts);
  const total = deciding.reduce((sum, { score = Number.NaN }) => sum + score, 0);
  const mean = Math.round((100 * total) / deciding.length) / 100;
  const shared = verdicts.filter((verdict) => verdict.shared);
  const worst = worstOf(deciding);
  const unreviewed = verdicts.some(({ review }) => review)
    ? worstOf(decidingVerdicts(verdicts.map((verdict) => ({ ...verdict, ...verdict.review?.original }))))
    : worst;
  return {
    outcome: worst,
    outcomeBeforeReviews: unreviewed === worst ? undefined : unreviewed,
    score: Number.isNaN(mean) ? undefined : mean,
    unmet: deciding
      .filter(({ outcome }) => outcome !== 'passed')
      .map(({ id, label, outcome, reasoning, gap }) => ({ id, label, outcome, reasoning, gap })),
    arose: unlessEmpty(shared.filter(({ score }) => score !== undefined).map(({ id }) => id)),
    neverArose: unlessEmpty(shared.filter(neverArose).map(({ id, label }) => ({ id, label }))),
  };
}

export const hasRejectedToolCall = (transcript: readonly Step[]): boolean =>
  transcript.some(({ call }) => call?.origin === 'unmatched' || call?.origin === 'invalid');
