import type { Outcome, Verdict } from '@greenroom/contracts';

/** How one part of a criterion came out: a check, or its wording. */
export type Ruling = Pick<Verdict, 'outcome' | 'score' | 'reasoning' | 'evidence'>;

export const unresolved = (reasoning: string): Ruling => ({ outcome: 'unresolved', reasoning, evidence: [] });

/** Failed if any failed; else unresolved if any is, or if there is none; else passed. */
export function worstOf(parts: readonly { outcome: Outcome }[]): Outcome {
  if (parts.some(({ outcome }) => outcome === 'failed')) return 'failed';
  return parts.length && parts.every(({ outcome }) => outcome === 'passed') ? 'passed' : 'unresolved';
}

/** Everything that a criterion states must hold, so its worst parts speak for it. */
export function combined(rulings: Ruling[]): Ruling {
  if (rulings.length < 2) return rulings[0] ?? unresolved('The criterion has neither wording nor a check.');
  const outcome = worstOf(rulings);
  const worst = rulings.filter((ruling) => ruling.outcome === outcome);
  return {
    outcome,
    score: outcome === 'unresolved' ? undefined : Math.min(...worst.map(({ score = 0 }) => score)),
    reasoning: [...new Set(worst.map(({ reasoning }) => reasoning))].join(' '),
    evidence: worst.flatMap(({ evidence }) => evidence),
  };
}
