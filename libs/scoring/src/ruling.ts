import type { CriterionOutcome, Outcome, Verdict } from '@greenroom/contracts';

/** How one part of a criterion came out: a check, or its wording. */
export type Ruling = Pick<Verdict, 'outcome' | 'score' | 'reasoning' | 'evidence' | 'gap'>;

export const unresolved = (reasoning: string): Ruling => ({ outcome: 'unresolved', reasoning, evidence: [] });

/** Failed if any failed; passed if there are some and all passed; else unresolved. */
export function worstOf(parts: readonly { outcome: CriterionOutcome }[]): Outcome {
  if (parts.some(({ outcome }) => outcome === 'failed')) return 'failed';
  return parts.length && parts.every(({ outcome }) => outcome === 'passed') ? 'passed' : 'unresolved';
}

const WORST_FIRST: CriterionOutcome[] = ['failed', 'unresolved', 'not_applicable', 'passed'];

/** Everything that a criterion states must hold, so it takes the outcome of its worst parts. */
export function combined(rulings: Ruling[]): Ruling {
  if (rulings.length < 2) return rulings[0] ?? unresolved('The criterion has neither wording nor a check.');
  const outcome = WORST_FIRST.find((one) => rulings.some((ruling) => ruling.outcome === one))!;
  const worst = rulings.filter((ruling) => ruling.outcome === outcome);
  const scores = worst.flatMap(({ score }) => score ?? []);
  return {
    outcome,
    score: scores.length ? Math.min(...scores) : undefined,
    reasoning: [...new Set(worst.map(({ reasoning }) => reasoning))].join(' '),
    evidence: worst.flatMap(({ evidence }) => evidence),
    gap: worst.find(({ gap }) => gap)?.gap,
  };
}

/** One alternative that passes is enough. They fail only if all do. */
export function bestOf(alternatives: Ruling[]): Ruling {
  const passed = alternatives.find(({ outcome }) => outcome === 'passed');
  const open = alternatives.filter(({ outcome }) => outcome === 'unresolved');
  return passed ?? combined(open.length ? open : alternatives);
}
