// Simulated comparisons. As a script, it prints their figures: simulation.fixture.ts SCENARIOS both|candidate|none SEED
import { decide, mostConversations, type Case, type Decision, type Design, type Result } from './decide.ts';

const COMPARISONS = 1000;

/** A case's chance of passing with each version. */
export type Chances = [baseline: number, candidate: number];

/** The Park-Miller generator. */
export const seeded = (seed: number) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** Uneven difficulty: most cases are easy, a few nearly impossible, and the mean pass rate is 75%. */
export const unevenSuite = (size: number, drop: number, random: () => number): Chances[] =>
  Array.from({ length: size }, () => {
    const chance = 1 - random() ** 3;
    const lower = chance * (1 - Math.abs(drop) / 0.75);
    return drop < 0 ? [lower, chance] : [chance, lower];
  });

/** Plays a comparison to its end as the orchestrator does. `cost` is its conversations over those of its first round. */
export function simulate(
  suite: Chances[],
  random: () => number,
  replays: Design['replays'] = 'both',
  repetitions = 1,
): Decision & { cost: number } {
  const cases: Case[] = suite.map(() => ({
    outcome: { baseline: [], candidate: [] },
    criteria: [],
    criterionCount: 1,
  }));
  const draw = (chance: number): Result => (random() < chance ? 'passed' : 'failed');
  const sides = replays === 'both' ? 2 : 1;
  const firstRound = suite.length * repetitions * sides;
  let round = suite.map((_, place) => ({ place, times: repetitions }));
  for (let played = 0; ;) {
    for (const { place, times } of round) {
      const { baseline, candidate } = cases[place]!.outcome;
      for (let time = 0; time < times; time++) {
        if (sides === 2 || baseline.length < repetitions) baseline.push(draw(suite[place]![0]));
        candidate.push(draw(suite[place]![1]));
        played += sides;
      }
    }
    const decision = decide(cases, { replays, repetitions, room: mostConversations(firstRound) - played });
    round = decision.replays;
    if (!round.length) return { ...decision, cost: played / firstRound };
  }
}

/** The share of comparisons with each verdict, for equal agents and for each kind of change. */
function measure(size: number, replays: Design['replays'], seed: number) {
  const random = seeded(seed);
  const repeat = (suite: () => Chances[]) => {
    const totals = { regressed: 0, improved: 0, inconclusive: 0, no_detectable_difference: 0, cost: 0 };
    for (let comparison = 0; comparison < COMPARISONS; comparison++) {
      const { verdict, cost } = simulate(suite(), random, replays);
      totals[verdict]++;
      totals.cost += cost;
    }
    for (const key of Object.keys(totals) as (keyof typeof totals)[]) totals[key] /= COMPARISONS;
    return totals;
  };
  const equal = repeat(() => unevenSuite(size, 0, random));
  return {
    equal,
    tenPoints: repeat(() => unevenSuite(size, 0.1, random)).regressed,
    twentyPoints: repeat(() => unevenSuite(size, 0.2, random)).regressed,
    oneBreak: repeat(() => unevenSuite(size, 0, random).with(0, [1, 0])).regressed,
    gain: repeat(() => unevenSuite(size, -0.2, random)).improved,
  };
}

export type Figures = ReturnType<typeof measure>;

if (import.meta.main) {
  const [size, replays, seed] = process.argv.slice(2);
  console.log(JSON.stringify(measure(Number(size), replays as Design['replays'], Number(seed))));
}
