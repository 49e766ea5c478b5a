import { describe, expect, it } from '@jest/globals';
import { pairedDifference, type ScenarioPair } from './paired-difference.ts';
import { seeded, unevenSuite } from './simulation.fixture.ts';
import { mean, type Tally } from './tally.ts';

const COMPARISONS = 1000;
const PASS = { passed: 1, failed: 0 };
const FAIL = { passed: 0, failed: 1 };

const times = (count: number, baseline: Tally, candidate: Tally): ScenarioPair[] =>
  Array.from({ length: count }, () => ({ baseline, candidate }));

describe('pairedDifference', () => {
  it('gives the interval worked out by hand', async () => {
    // 21 observations with sum -6 and sum of squares 7; t(0.975, 20) = 2.086; half a step is 0.025.
    const result = await pairedDifference([...times(6, PASS, FAIL), ...times(14, PASS, PASS)]);
    expect(result).toMatchObject({ scenarios: 20, baselineRate: 1, candidateRate: 0.7 });
    expect(result?.low).toBeCloseTo(-0.5447, 3);
    expect(result?.high).toBeCloseTo(-0.0267, 3);
  });

  it('mirrors its result when the sides are swapped', async () => {
    expect(await pairedDifference(times(8, FAIL, PASS))).toMatchObject({ difference: 1, high: 1 });
  });

  it('claims no certainty when every scenario agrees', async () => {
    expect((await pairedDifference(times(20, PASS, PASS)))?.high).toBeGreaterThan(0.1);
  });

  it('does not take many repetitions of two scenarios for many scenarios', async () => {
    const result = await pairedDifference(times(2, { passed: 500, failed: 0 }, { passed: 0, failed: 500 }));
    expect(result?.high).toBeGreaterThan(0);
  });

  it('leaves out a scenario that one side never resolved', async () => {
    const unresolved = times(3, PASS, { passed: 0, failed: 0 });
    expect(await pairedDifference(unresolved)).toBeUndefined();
    expect(await pairedDifference([...unresolved, ...times(1, PASS, FAIL)])).toMatchObject({ scenarios: 1 });
  });

  it.each([5, 20, 100])('covers the true difference at least 95% of the time, with %i scenarios', async (size) => {
    const random = seeded(size);
    const play = (chance: number) => (random() < chance ? PASS : FAIL);
    let covered = 0;
    for (let comparison = 0; comparison < COMPARISONS; comparison++) {
      const suite = unevenSuite(size, 0.2, random);
      const truth = mean(suite.map(([baseline, candidate]) => candidate - baseline));
      const pairs = suite.map(([baseline, candidate]) => ({ baseline: play(baseline), candidate: play(candidate) }));
      const { low, high } = (await pairedDifference(pairs))!;
      covered += Number(low <= truth && truth <= high);
    }
    expect(covered / COMPARISONS).toBeGreaterThanOrEqual(0.95);
  });
});
