import type { AttemptResult, Step, Verdict } from '@greenroom/contracts';
import { worstOf } from './ruling.ts';

export type Standing = Pick<AttemptResult, 'outcome' | 'score' | 'unmet'>;

/** What an attempt's verdicts come to. Feedback-only criteria have no say. */
export function standingOf(verdicts: readonly Verdict[]): Standing {
  const required = verdicts.filter((verdict) => verdict.required);
  const total = required.reduce((sum, { score = Number.NaN }) => sum + score, 0);
  const mean = Math.round((100 * total) / required.length) / 100;
  return {
    outcome: worstOf(required),
    score: Number.isNaN(mean) ? undefined : mean,
    unmet: required
      .filter(({ outcome }) => outcome !== 'passed')
      .map(({ id, label, outcome, reasoning }) => ({ id, label, outcome, reasoning })),
  };
}

export const hasRejectedToolCall = (transcript: readonly Step[]): boolean =>
  transcript.some(({ call }) => call?.origin === 'unmatched' || call?.origin === 'invalid');
