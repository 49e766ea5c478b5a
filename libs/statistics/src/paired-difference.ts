import { mean, passRateOf, sizeOf, sum, type Tally } from './tally.ts';

const CONFIDENCE = 0.95;

export interface ScenarioPair {
  baseline: Tally;
  candidate: Tally;
}

export interface PairedDifference {
  /** The scenarios compared: those with a resolved conversation on both sides. */
  scenarios: number;
  /** Each side's mean pass rate over those scenarios, from 0 to 1. */
  baselineRate: number;
  candidateRate: number;
  /** The candidate's rate less the baseline's, with its confidence interval. */
  difference: number;
  low: number;
  high: number;
}

/**
 * Estimates how two versions differ on the same scenarios. Each scenario gives one observation, the difference between its two
 * pass rates, so that its styles and repetitions are never taken for independent evidence.
 * Undefined when no scenario has a resolved conversation on both sides.
 */
export async function pairedDifference(all: readonly ScenarioPair[]): Promise<PairedDifference | undefined> {
  const pairs = all.filter(({ baseline, candidate }) => sizeOf(baseline) && sizeOf(candidate));
  if (!pairs.length) return undefined;
  const differences = pairs.map(({ baseline, candidate }) => passRateOf(candidate) - passRateOf(baseline));
  const difference = mean(differences);
  const conversationsPerSide = sum(pairs.map(({ baseline, candidate }) => sizeOf(baseline) + sizeOf(candidate))) / 2;
  const { centre, margin } = await interval(differences);
  // Pass rates move in steps of one conversation; half a step is the continuity correction.
  const reach = margin + 0.5 / conversationsPerSide;
  const low = Math.max(-1, Math.min(centre - reach, difference));
  const high = Math.min(1, Math.max(centre + reach, difference));
  return {
    scenarios: pairs.length,
    baselineRate: mean(pairs.map(({ baseline }) => passRateOf(baseline))),
    candidateRate: mean(pairs.map(({ candidate }) => passRateOf(candidate))),
    difference,
    low,
    high,
  };
}

/**
 * Student's t interval, after adding half a scenario that was wholly fixed and half a one that was wholly broken.
 * Without them, a few scenarios that all happen to agree would give an interval of no width.
 */
async function interval(differences: number[]): Promise<{ centre: number; margin: number }> {
  const { default: quantile } = await import('@stdlib/stats-base-dists-t-quantile');
  const count = differences.length + 1;
  const centre = sum(differences) / count;
  const squares = sum(differences.map((difference) => difference ** 2)) + 1 - count * centre ** 2;
  const standardError = Math.sqrt(squares / (count - 1) / count);
  return { centre, margin: quantile((1 + CONFIDENCE) / 2, count - 1) * standardError };
}
