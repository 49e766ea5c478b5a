import { describe, expect, it } from '@jest/globals';
import { caseEvidence, signTest, suiteEvidence, type Pair } from './evidence.ts';
import { mean } from './tally.ts';

const OUTCOMES: Pair[] = [
  [true, true],
  [true, false],
  [false, true],
  [false, false],
];
const times = (count: number, pair: Pair) => Array.from({ length: count }, () => pair);

/** The exact mean of the evidence for a gambler who plays up to six pairs, and stops at the best moment for it. */
function bestExpectation(evidence: (pairs: Pair[]) => number, chances: [number, number], pairs: Pair[] = []): number {
  if (pairs.length === 6) return evidence(pairs);
  const chanceOf = (pair: Pair) =>
    pair.reduce((all, passed, side) => all * (passed ? chances[side]! : 1 - chances[side]!), 1);
  const playingOn = OUTCOMES.reduce(
    (total, pair) => total + chanceOf(pair) * bestExpectation(evidence, chances, [...pairs, pair]),
    0,
  );
  return Math.max(evidence(pairs), playingOn);
}

describe.each([
  ['caseEvidence', caseEvidence],
  ['suiteEvidence', (pairs: Pair[]) => mean(suiteEvidence([pairs]))],
])('%s', (_, evidence) => {
  it.each<[number, number]>([
    [0.1, 0.1],
    [0.5, 0.5],
    [0.9, 0.9],
    [0.4, 0.6],
    [0.9, 1],
  ])('cannot be expected to grow, by any way of stopping, when the versions pass %f and %f', (...chances) => {
    expect(bestExpectation(evidence, chances)).toBeLessThanOrEqual(1 + 1e-9);
  });

  it('grows when the favourite is better', () => {
    expect(bestExpectation(evidence, [0.9, 0.3])).toBeGreaterThan(2);
  });
});

describe('signTest', () => {
  it('gives the binomial tail, and ignores ties', () => {
    expect(signTest([...times(6, [true, false]), ...times(9, [true, true])])).toBeCloseTo(1 / 64, 10);
    expect(signTest([...times(8, [true, false]), ...times(2, [false, true])])).toBeCloseTo(56 / 1024, 10);
    expect(signTest([])).toBe(1);
  });

  it('does not underflow on a large suite', () => {
    expect(signTest([...times(2501, [true, false]), ...times(2500, [false, true])])).toBeCloseTo(0.5, 6);
  });
});
