import { expect, test } from '@jest/globals';
import type { Run } from '@greenroom/contracts';
import { compare, type Side } from './compare.ts';

const run = { id: 'run', status: 'finished', notices: [], versions: [{}] } as unknown as Run;

function side(judgePrompt: string, outcomes: Record<string, 'passed' | 'failed'>): Side {
  const scenarios = Object.entries(outcomes).map(([name, outcome], index) => {
    const counts = { passed: 0, failed: 0, unresolved: 0, [outcome]: 1 };
    const all = [judgePrompt];
    const judgePrompts = name === 'checked' ? undefined : { all, ofFailures: outcome === 'failed' ? all : [] };
    return [name, { name, index, counts, fingerprint: name, judgePrompts, revised: 0, retried: 0 }] as const;
  });
  return { run, side: 0, scenarios: new Map(scenarios) };
}

test("a failure under another release's judge prompt neither excuses nor flatters the candidate", async () => {
  const before = { steady: 'passed', mended: 'failed', guilty: 'failed', checked: 'failed' } as const;
  const candidate = side('judge-2', { ...before, mended: 'passed' });
  expect(await compare(side('judge-1', before), candidate)).toMatchObject({
    scenarios: [{ scenarioId: 'steady' }, { scenarioId: 'checked' }],
    leftOut: { changed: ['mended', 'guilty'] },
    unproven: ['guilty'],
    notices: [expect.stringContaining('Make a new baseline')],
  });
  expect(await compare(side('judge-2', before), candidate)).toMatchObject({ unproven: [], notices: [] });
});

test('in a baseline that was partly rescored, only the failures that kept the old prompt are in doubt', async () => {
  const outcomes = { rescored: 'failed', untouched: 'failed' } as const;
  const baseline = side('judge-2', outcomes);
  baseline.scenarios.set('untouched', side('judge-1', outcomes).scenarios.get('untouched')!);
  expect(await compare(baseline, side('judge-2', outcomes))).toMatchObject({
    scenarios: [{ scenarioId: 'rescored', change: 'unchanged' }],
    unproven: ['untouched'],
  });
});

test('each scenario is called broken, fixed, added or removed, and the broken come first', async () => {
  const baseline = side('judge-2', { mended: 'failed', spoilt: 'passed', dropped: 'passed' });
  expect(
    await compare(baseline, side('judge-2', { mended: 'passed', spoilt: 'failed', fresh: 'failed' })),
  ).toMatchObject({
    scenarios: [
      { scenarioId: 'spoilt', change: 'broken' },
      { scenarioId: 'mended', change: 'fixed' },
    ],
    leftOut: { added: ['fresh'], removed: ['dropped'], changed: [] },
    unproven: ['fresh'],
  });
});
