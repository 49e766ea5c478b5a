import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { pairedDifference, type ScenarioPair } from './paired-difference.ts';
import type { Tally } from './tally.ts';

const COMPARISONS = 1000;
const PASS = { passed: 1, failed: 0 };
const FAIL = { passed: 0, failed: 1 };

const times = (count: number, baseline: Tally, candidate: Tally): ScenarioPair[] =>
  Array.from({ length: count }, () => ({ baseline, candidate }));

/** The Park-Miller generator. */
const seeded = (seed: number) => () => (seed = (seed * 48271) % 2147483647) / 2147483647;

/** The share of comparisons given each verdict, when the candidate passes `drop` less often on average. */
async function simulate(scenarios: number, conversations: number, drop: number, seed = 2027) {
  const random = seeded(seed);
  const play = (chance: number): Tally => {
    const passed = Array.from({ length: conversations }, random).filter((draw) => draw < chance).length;
    return { passed, failed: conversations - passed };
  };
  const verdicts = { improved: 0, regressed: 0, no_detectable_difference: 0 };
  for (let comparison = 0; comparison < COMPARISONS; comparison++) {
    const pairs = Array.from({ length: scenarios }, () => {
      // Uneven difficulty: most scenarios are easy, a few nearly impossible, and the mean pass rate is 75%.
      const chance = 1 - random() ** 3;
      return { baseline: play(chance), candidate: play(chance * (1 - drop / 0.75)) };
    });
    verdicts[(await pairedDifference(pairs))!.verdict]++;
  }
  return {
    different: (verdicts.improved + verdicts.regressed) / COMPARISONS,
    caught: verdicts.regressed / COMPARISONS,
  };
}

describe('pairedDifference', () => {
  it('gives the interval worked out by hand', async () => {
    // 21 observations with sum -6 and sum of squares 7; t(0.975, 20) = 2.086; half a step is 0.025.
    const result = await pairedDifference([...times(6, PASS, FAIL), ...times(14, PASS, PASS)]);
    expect(result).toMatchObject({ verdict: 'regressed', scenarios: 20, baselineRate: 1, candidateRate: 0.7 });
    expect(result?.low).toBeCloseTo(-0.5447, 3);
    expect(result?.high).toBeCloseTo(-0.0267, 3);
  });

  it('mirrors its verdict when the sides are swapped', async () => {
    expect(await pairedDifference(times(8, FAIL, PASS))).toMatchObject({ verdict: 'improved', difference: 1, high: 1 });
  });

  it('claims no certainty when every scenario agrees', async () => {
    expect((await pairedDifference(times(20, PASS, PASS)))?.high).toBeGreaterThan(0.1);
  });

  it('does not take many repetitions of two scenarios for many scenarios', async () => {
    const result = await pairedDifference(times(2, { passed: 500, failed: 0 }, { passed: 0, failed: 500 }));
    expect(result?.verdict).toBe('no_detectable_difference');
  });

  it('leaves out a scenario that one side never resolved', async () => {
    const unresolved = times(3, PASS, { passed: 0, failed: 0 });
    expect(await pairedDifference(unresolved)).toBeUndefined();
    expect(await pairedDifference([...unresolved, ...times(1, PASS, FAIL)])).toMatchObject({ scenarios: 1 });
  });

  const designs = [5, 20, 100].flatMap((scenarios) => [
    { scenarios, conversations: 1, name: 'Quick' },
    { scenarios, conversations: 4, name: 'Full' },
  ]);

  it.each(designs)('calls equal agents different at most 5% of the time: $name, $scenarios', async (design) => {
    const { different } = await simulate(design.scenarios, design.conversations, 0);
    expect(different).toBeLessThanOrEqual(0.05);
  });

  it.each(designs)('has the error rate and power that the docs give: $name, $scenarios', async (design) => {
    const { scenarios, conversations, name } = design;
    const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
    const cells = [
      scenarios,
      name,
      percent((await simulate(scenarios, conversations, 0)).different),
      percent((await simulate(scenarios, conversations, 0.1)).caught),
      percent((await simulate(scenarios, conversations, 0.2)).caught),
    ];
    const docs = readFileSync(new URL('../../../docs/statistics.md', import.meta.url), 'utf8').replace(/ +/g, ' ');
    expect(docs.split('\n')).toContain(`| ${cells.join(' | ')} |`);
  });
});
