import { expect, test } from '@jest/globals';
import type { Run, Unmet } from '@greenroom/contracts';
import type { Channel } from '@greenroom/definitions';
import { compare } from './compare.ts';
import type { Played, PlayedScenario, Side } from './side.ts';

const run = { id: 'run', status: 'finished', repetitions: 1, notices: [], versions: [{}] } as unknown as Run;
const PROMPT = 'judge-2';

/** Each criterion's outcome, by id, on each channel. */
type Results = Partial<Record<Channel, Record<string, Unmet['outcome']>>>;
const PASSED: Results = { chat: { helps: 'passed' } };
const FAILED: Results = { chat: { helps: 'failed' } };

function scenario(name: string, results: Results, prompt: string, index: number): PlayedScenario {
  const conversations = Object.entries(results).map(([channel, criteria], place) => {
    const having = (...wanted: string[]) =>
      Object.entries(criteria).flatMap(([id, outcome]) => (wanted.includes(outcome) ? { id, outcome } : []));
    const unmet = having('failed', 'unresolved');
    const outcome = having('failed').length ? 'failed' : unmet.length ? 'unresolved' : 'passed';
    const result = { outcome, unmet, neverArose: having('not_applicable') };
    return { index: 10 * index + place, channel, style: 'calm', repetition: 1, outcome, result } as Played;
  });
  const hasFailed = conversations.some(({ outcome }) => outcome === 'failed');
  return {
    name,
    fingerprint: name,
    criteria: new Map(Object.keys(Object.values(results)[0]!).map((id) => [id, `wording of ${id}`])),
    judgePrompts: name === 'checked' ? undefined : { all: [prompt], ofFailures: hasFailed ? [prompt] : [] },
    conversations,
  };
}

function side(scenarios: Record<string, Results>, prompt = PROMPT): Side {
  const played = Object.entries(scenarios).map(
    ([name, results], at) => [name, scenario(name, results, prompt, at)] as const,
  );
  return { run, side: 0, scenarios: new Map(played) };
}

const compared = async (baseline: Side, candidate: Side, allowUnresolved?: string) =>
  (await compare(baseline, candidate, { replays: 'none', repetitions: 1, room: 0 }, allowUnresolved)).comparison;

test("a failure under another release's judge prompt neither excuses nor flatters the candidate", async () => {
  const before = { steady: PASSED, mended: FAILED, guilty: FAILED, checked: FAILED };
  const candidate = side({ ...before, mended: PASSED });
  expect(await compared(side(before, 'judge-1'), candidate)).toMatchObject({
    scenarios: [{ scenarioId: 'steady' }, { scenarioId: 'checked' }],
    leftOut: { changed: ['mended', 'guilty'] },
    unproven: ['guilty'],
    notices: [expect.stringContaining('Make a new baseline')],
  });
  expect(await compared(side(before), candidate)).toMatchObject({ unproven: [], notices: [] });
});

test('in a baseline that was partly rescored, only the failures that kept the old prompt are in doubt', async () => {
  const outcomes = { rescored: FAILED, untouched: FAILED };
  const baseline = side(outcomes);
  baseline.scenarios.set('untouched', side(outcomes, 'judge-1').scenarios.get('untouched')!);
  expect(await compared(baseline, side(outcomes))).toMatchObject({
    scenarios: [{ scenarioId: 'rescored', change: 'unchanged' }],
    unproven: ['untouched'],
  });
});

test('each scenario is called broken, fixed, added or removed, and the broken come first', async () => {
  const baseline = side({ mended: FAILED, spoilt: PASSED, dropped: PASSED });
  expect(await compared(baseline, side({ mended: PASSED, spoilt: FAILED, fresh: FAILED }))).toMatchObject({
    scenarios: [
      { scenarioId: 'spoilt', change: 'broken' },
      { scenarioId: 'mended', change: 'fixed' },
    ],
    leftOut: { added: ['fresh'], removed: ['dropped'], changed: [] },
    unproven: ['fresh'],
  });
});

test('a criterion that is removed, or that stops arising, fixes nothing', async () => {
  const before: Results = { chat: { helps: 'passed', confirms: 'failed' } };
  const after = { removed: PASSED, avoided: { chat: { helps: 'passed', confirms: 'not_applicable' } } } as const;
  expect(await compared(side({ removed: before, avoided: before }), side(after))).toMatchObject({
    scenarios: [{ change: 'unchanged' }, { change: 'unchanged' }],
    notices: [expect.stringMatching(/no longer checked: criterion confirms/), expect.stringMatching(/arise: avoided/)],
  });
});

test('a new channel or criterion has no baseline, and the rest of its scenario is still compared', async () => {
  const candidate = side({
    channel: { ...PASSED, email: { helps: 'failed' } },
    criterion: { chat: { helps: 'failed', isKind: 'unresolved' } },
    met: { chat: { helps: 'failed', isKind: 'passed' } },
  });
  expect(await compared(side({ channel: PASSED, criterion: FAILED, met: FAILED }), candidate)).toMatchObject({
    outcome: 'unresolved',
    scenarios: [{ change: 'unchanged' }, { change: 'unchanged' }, { change: 'unchanged' }],
    unproven: ['channel', 'criterion'],
  });
});

test.each([
  [undefined, 'unresolved'],
  ['1', 'passed'],
  ['49%', 'unresolved'],
  ['50%', 'passed'],
])(
  'with an allowance of %s, one unresolved conversation of two on each side leaves it %s',
  async (allowance, outcome) => {
    const both = side({ steady: PASSED, silent: { chat: { helps: 'unresolved' } } });
    expect((await compared(both, both, allowance)).outcome).toBe(outcome);
  },
);
