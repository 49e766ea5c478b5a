import { mean } from './tally.ts';

/** The repetitions of one case. One that is unresolved counts as a trial, but not as passed. */
export interface Trials {
  passed: number;
  trials: number;
}

/** C(passed, k) / C(trials, k), as a product so that nothing overflows. */
function chanceThatAllPass({ passed, trials }: Trials, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passed - drawn) / (trials - drawn);
  return chance;
}

/** pass^k: the chance that k repetitions of a case all pass, averaged over the cases that have at least k. */
export function passPowerK(cases: readonly Trials[], k: number): number | undefined {
  const chances = cases.filter(({ trials }) => trials >= k).map((trials) => chanceThatAllPass(trials, k));
  return chances.length ? mean(chances) : undefined;
}
