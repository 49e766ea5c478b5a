import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from '@jest/globals';
import { decide, mostConversations, type Case, type Design, type Result, type Series } from './decide.ts';
import { seeded, simulate, type Chances, type Figures } from './simulation.fixture.ts';

const DOCS = readFileSync(new URL('../../../docs/statistics.md', import.meta.url), 'utf8').replace(/ +/g, ' ');
const RESULTS: Record<string, Result> = { '+': 'passed', '-': 'failed', '?': 'unresolved', '.': 'not_applicable' };

const times = (count: number, chances: Chances) => Array.from({ length: count }, () => chances);
const series = (baseline: string, candidate: string): Series => ({
  baseline: Array.from(baseline, (sign) => RESULTS[sign]!),
  candidate: Array.from(candidate, (sign) => RESULTS[sign]!),
});
const caseOf = (outcome: Series, ...criteria: Series[]): Case => ({ outcome, criteria, criterionCount: 2 });
const design = (replays: Design['replays'], room = 100): Design => ({ replays, repetitions: 1, room });

/** In a process of its own: Jest's sandbox intercepts each use of a global, which makes it many times slower. */
function measure(size: number, replays: Design['replays']): Figures {
  const script = fileURLToPath(new URL('./simulation.fixture.ts', import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [script, String(size), replays, '2027']).toString()) as Figures;
}

function expectInDocs(size: number, against: string, figures: Figures): void {
  const { equal, tenPoints, twentyPoints, oneBreak, gain } = figures;
  const shares = [equal.regressed, equal.improved, equal.inconclusive, tenPoints, twentyPoints, oneBreak, gain];
  const cells = [against, size, ...shares.map((share) => `${(100 * share).toFixed(1)}%`), `${equal.cost.toFixed(2)}×`];
  expect(DOCS.split('\n')).toContain(`| ${cells.join(' | ')} |`);
}

describe('on the simulated suites of docs/statistics.md', () => {
  it.each([
    { size: 20, tenPoints: 0.4, twentyPoints: 0.8 },
    { size: 100, tenPoints: 0.9, twentyPoints: 0.99 },
  ])('a comparison of $size scenarios with a point meets its targets', ({ size, ...least }) => {
    const figures = measure(size, 'both');
    expect(1 - figures.equal.no_detectable_difference).toBeLessThanOrEqual(0.05);
    expect(figures.equal.cost).toBeLessThanOrEqual(2.2);
    expect(figures.tenPoints).toBeGreaterThanOrEqual(least.tenPoints);
    expect(figures.twentyPoints).toBeGreaterThanOrEqual(least.twentyPoints);
    expect(figures.oneBreak).toBeGreaterThanOrEqual(0.99);
    expectInDocs(size, 'A point', figures);
  });

  it.each([20, 100])('a comparison of %i scenarios with an earlier run rarely blames an equal agent', (size) => {
    const figures = measure(size, 'candidate');
    expect(figures.equal.regressed).toBeLessThanOrEqual(0.05);
    expect(figures.oneBreak).toBe(1);
    expectInDocs(size, 'An earlier run', figures);
  });

  it.each([20, 100])('one round of %i scenarios rarely calls equal agents different', (size) => {
    const figures = measure(size, 'none');
    expect(figures.equal.regressed + figures.equal.improved).toBeLessThanOrEqual(0.05);
    expectInDocs(size, 'One round', figures);
  });
});

describe.each(['both', 'candidate'] as const)('when %s can be replayed', (replays) => {
  const play = (suite: Chances[], repetitions = 1) => simulate(suite, seeded(1), replays, repetitions);

  it('plays equal deterministic agents once', () => {
    expect(play([...times(15, [1, 1]), ...times(5, [0, 0])])).toMatchObject({
      verdict: 'no_detectable_difference',
      cost: 1,
    });
  });

  it.each([1, 2, 3, 20, 5000])('catches one deterministic break among %i cases, and replays nothing else', (size) => {
    const { verdict, findings, cost } = play(times(size, [1, 1]).with(0, [1, 0]));
    expect(verdict).toBe('regressed');
    expect(findings.filter((finding) => finding !== 'unchanged')).toEqual(['broken']);
    expect((cost - 1) * size).toBeLessThan(Math.max(12, 4 * Math.sqrt(size)));
  });

  it.each([
    [1, 19],
    [10, 10],
    [100, 100],
  ])('does not let fixes cancel a break: %i broken, %i fixed', (broken, fixed) => {
    const { verdict, cost } = play([...times(fixed, [0, 1]), ...times(broken, [1, 0])]);
    expect(verdict).toBe('regressed');
    expect(cost).toBeLessThanOrEqual(8);
  });

  it('finds an improvement', () => {
    expect(play([...times(8, [0, 1]), ...times(12, [1, 1])]).verdict).toBe('improved');
  });

  it('calls one slip flaky after one replay', () => {
    const steady = Array.from({ length: 19 }, () => caseOf(series('+', '+')));
    expect(decide([caseOf(series('+', '-')), ...steady], design(replays))).toMatchObject({
      verdict: 'inconclusive',
      replays: [{ place: 0, times: 1 }],
    });
    const replayed = caseOf(series(replays === 'both' ? '++' : '+', '-+'));
    const { verdict, findings, replays: next } = decide([replayed, ...steady], design(replays));
    expect([verdict, findings[0], next]).toEqual(['no_detectable_difference', 'flaky', []]);
  });

  it('follows up a criterion that fell in a case which failed anyway', () => {
    const leaking = caseOf(series('-', '-'), series('.', '-'));
    expect(decide([leaking], design(replays))).toMatchObject({ findings: ['broken'], replays: [{ place: 0 }] });
  });

  it('stays inconclusive about a fall that it has no room to replay, or whose replays are unresolved', () => {
    const stuck = { verdict: 'inconclusive', replays: [] };
    expect(decide([caseOf(series('+', '-'))], design(replays, 0))).toMatchObject(stuck);
    expect(decide([caseOf(series(replays === 'both' ? '++++' : '+', '-???'))], design(replays))).toMatchObject(stuck);
  });

  it('takes no failure that stopped arising for a fix', () => {
    const { verdict, findings } = decide(
      Array.from({ length: 20 }, () => caseOf(series('-', '.'))),
      design(replays),
    );
    expect([verdict, ...new Set(findings)]).toEqual(['no_detectable_difference', 'unchanged']);
  });

  it('never plays more than the most that it announces', () => {
    const random = seeded(7);
    for (let comparison = 0; comparison < 300; comparison++) {
      const [size, repetitions] = [1 + (comparison % 12), 1 + (comparison % 5)];
      const suite = Array.from({ length: size }, (): Chances => [random(), random()]);
      const firstRound = size * repetitions * (replays === 'both' ? 2 : 1);
      const { cost } = simulate(suite, random, replays, repetitions);
      expect(Math.round(cost * firstRound)).toBeLessThanOrEqual(mostConversations(firstRound));
    }
  });
});

it.each([
  { replays: 'both', size: 10, repetitions: 1 },
  { replays: 'both', size: 3, repetitions: 10 },
  { replays: 'candidate', size: 20, repetitions: 1 },
  { replays: 'none', size: 20, repetitions: 1 },
] as const)('hardly ever passes a fall from 90% to 30%: $size cases, replaying $replays', (how) => {
  const random = seeded(90);
  const verdicts = Array.from(
    { length: 200 },
    () => simulate(times(how.size, [0.9, 0.3]), random, how.replays, how.repetitions).verdict,
  );
  expect(verdicts.filter((verdict) => verdict === 'no_detectable_difference').length).toBeLessThanOrEqual(4);
});
