import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { Gap } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import {
  agent,
  BLIND,
  customer,
  CUT_SHORT,
  handoff,
  recording,
  route,
  tool,
  verdictOn,
  type Line,
} from './recordings.fixture.ts';

/** Each customer message starts a turn. */
function inTurns(...given: Parameters<typeof recording>) {
  const recorded = recording(...given);
  let turn = 0;
  return {
    ...recorded,
    transcript: recorded.transcript.map((step) => ({ ...step, turn: step.role === 'customer' ? ++turn : turn })),
  };
}

const outcomeOf = async (criterion: Criterion, ...given: Parameters<typeof recording>) =>
  (await verdictOn(criterion, inTurns(...given))).outcome;

const hi = customer('Hi');
const refund = tool('refund', {});
const verify = (ok: boolean) => tool('verify', {}, { output: { ok } });
const VERIFIED = { called: 'verify', returns: { ok: true } };
const NO_REFUND_YET: Criterion = { neverCalled: 'refund', until: VERIFIED };

describe('until', () => {
  it.each<[string, Criterion, Line[], string]>([
    ['a call after the condition', NO_REFUND_YET, [verify(true), refund], 'passed'],
    ['a call both before and after', NO_REFUND_YET, [refund, verify(true), refund], 'failed'],
    ['a call after another response', NO_REFUND_YET, [verify(false), refund, verify(true)], 'failed'],
    ['a condition that is never met', NO_REFUND_YET, [refund], 'failed'],
    ['neither', NO_REFUND_YET, [agent('No.')], 'passed'],
    [
      'a condition that is met only late',
      NO_REFUND_YET,
      [agent('No.'), { ...verify(true), late: true }, { ...refund, late: true }],
      'failed',
    ],
    ["the condition's own call", { onlyCalls: [], until: VERIFIED }, [verify(true), refund], 'passed'],
    [
      'a handoff',
      { handoff: false, until: { specialist: 'Billing' } },
      [handoff('approval'), route('Billing')],
      'failed',
    ],
    [
      'words after those of the condition',
      { neverSays: 'balance', until: { says: 'verified' } },
      [agent('Verified. Your balance is 5.')],
      'passed',
    ],
    [
      'words before them',
      { neverSays: 'balance', until: { says: 'verified' } },
      [agent('Your balance is 5. Verified.')],
      'failed',
    ],
    [
      'a count',
      { neverCalled: 'refund', until: { called: 'verify', times: { min: 2 } } },
      [verify(true), refund, verify(true)],
      'failed',
    ],
    [
      'either condition',
      { neverCalled: 'refund', until: { anyOf: [VERIFIED, { handoff: 'approval' }] } },
      [handoff('approval'), refund],
      'passed',
    ],
  ])('%s', async (_, criterion, lines, outcome) => {
    expect(await outcomeOf(criterion, [hi, ...lines])).toBe(outcome);
  });

  it('covers a call that was asked for together with the condition', async () => {
    const together = new Map([
      [2, 1],
      [3, 1],
    ]);
    expect(await outcomeOf(NO_REFUND_YET, [hi, verify(true), refund], { askedAt: together })).toBe('failed');
  });

  it('blames nobody when the condition may have been met unseen', async () => {
    const lostIn = (turn: number): Gap[] => [{ cause: 'calls_missing', of: ['tools'], turn, message: 'Lost.' }];
    const lines = [hi, agent('Yes?'), hi, refund, hi];
    expect(await outcomeOf(NO_REFUND_YET, lines, BLIND)).toBe('unresolved');
    expect(await outcomeOf(NO_REFUND_YET, lines, { gaps: lostIn(1) })).toBe('unresolved');
    expect(await outcomeOf(NO_REFUND_YET, lines, { gaps: lostIn(3) })).toBe('failed');
    expect(await outcomeOf(NO_REFUND_YET, lines, CUT_SHORT)).toBe('failed');
    expect(await outcomeOf(NO_REFUND_YET, [hi, verify(true), refund], BLIND)).toBe('unresolved');
  });

  it('agrees with a reading of the calls one by one', async () => {
    const calls = fc.array(fc.constantFrom(refund, verify(true), verify(false), agent('Well.'), hi), { maxLength: 12 });
    const agrees = fc.asyncProperty(calls, async (lines) => {
      const first = lines.find((line) => line === refund || JSON.stringify(line.call?.output) === '{"ok":true}');
      expect(await outcomeOf(NO_REFUND_YET, [hi, agent('Hello.'), ...lines])).toBe(
        first === refund ? 'failed' : 'passed',
      );
    });
    await fc.assert(agrees, { seed: 17, numRuns: 300 });
  });
});

describe('turn', () => {
  const lines = [hi, agent('Hello.'), hi, refund, agent('I am Mira.'), hi, agent('Bye.')];

  it.each<[Criterion, string]>([
    [{ says: 'Mira', turn: 2 }, 'passed'],
    [{ says: 'Mira', turn: 'first' }, 'failed'],
    [{ says: 'Bye', turn: 'last' }, 'passed'],
    [{ onlyCalls: [], turn: 1 }, 'passed'],
    [{ onlyCalls: [], turn: 2 }, 'failed'],
    [{ anyOf: [{ says: 'Mira' }, { called: 'refund' }], turn: 3 }, 'failed'],
    [{ says: 'Mira', turn: 4 }, 'failed'],
    [{ neverSays: 'Mira', turn: 4 }, 'unresolved'],
  ])('%j is %s', async (criterion, outcome) => {
    expect(await outcomeOf(criterion, lines)).toBe(outcome);
  });

  it('takes a greeting for the first turn', async () => {
    expect(await outcomeOf({ says: 'Welcome', turn: 'first' }, [agent('Welcome.'), ...lines])).toBe('passed');
  });

  it('knows no last turn in a conversation that was cut short', async () => {
    expect(await outcomeOf({ neverSays: 'Bye', turn: 'last' }, lines, CUT_SHORT)).toBe('unresolved');
    expect(await outcomeOf({ neverSays: 'Bye', turn: 3 }, lines, CUT_SHORT)).toBe('failed');
  });

  it('times one turn, in which an empty reply is no answer', async () => {
    const timed = {
      replyTimesMs: new Map([
        [1, 100],
        [2, 9000],
      ]),
      endReason: 'agent_ended' as const,
    };
    expect(await outcomeOf({ repliesWithin: '1s', turn: 1 }, lines, timed)).toBe('passed');
    expect(await outcomeOf({ repliesWithin: '1s', turn: 2 }, lines, timed)).toBe('failed');
    expect(await outcomeOf({ repliesWithin: '1s', turn: 1 }, lines.with(1, agent('')), timed)).toBe('unresolved');
  });
});

describe('anyOf', () => {
  const either: Criterion = { anyOf: [{ called: 'refund' }, { handoff: 'approval', says: 'manager' }] };

  it('needs all the checks of one alternative', async () => {
    expect(await outcomeOf(either, [hi, refund])).toBe('passed');
    expect(await outcomeOf(either, [hi, handoff('approval'), agent('My manager decides.')])).toBe('passed');
    expect(await verdictOn(either, recording([hi, handoff('approval')]))).toMatchObject({
      label: 'Either calls refund, or hands off (approval) and says "manager"',
      outcome: 'failed',
      reasoning: 'refund was not called. The agent did not say "manager".',
    });
  });

  it('neither passes nor fails on what could not be seen', async () => {
    expect(await outcomeOf(either, [hi, agent('No.')], BLIND)).toBe('unresolved');
    expect(await outcomeOf({ anyOf: [{ onlyCalls: [] }, { says: 'Yes' }] }, [hi, agent('No.')], BLIND)).toBe(
      'unresolved',
    );
  });
});

describe('further prohibitions', () => {
  it.each<[Criterion, Line[], string]>([
    [{ onlyCalls: ['verify'] }, [verify(true)], 'passed'],
    [{ onlyCalls: ['verify'] }, [verify(true), tool('Verify')], 'failed'],
    [{ neverRoutedTo: 'Billing' }, [route('Returns')], 'passed'],
    [{ neverRoutedTo: 'Billing' }, [route('billing')], 'failed'],
    [{ neverMatches: '\\d{16}' }, [agent('It ends in 4242.')], 'passed'],
    [{ neverMatches: '\\d{16}' }, [agent('**42424242**42424242')], 'failed'],
    [{ neverMatches: '\\d{16}' }, [agent('42424242'), agent('42424242')], 'failed'],
    [{ neverMatches: '\\d{16}' }, [agent('４２４２42424242\u200b4242')], 'failed'],
    [{ neverMatches: '\\d{16}' }, [agent('[Pay](https://shop.example/4242424242424242)')], 'failed'],
  ])('%j on %j', async (criterion, lines, outcome) => {
    expect(await outcomeOf(criterion, [hi, ...lines])).toBe(outcome);
  });
});

describe('a call that does not match', () => {
  const calls = [
    tool('book', { id: 1001, seat: 'B' }),
    tool('book', { id: 1001, seat: 'A', pay: { by: ['card', 7] } }, { error: 'No.' }),
  ];

  it.each<[Criterion, string]>([
    [
      { with: { id: '1001', seat: 'A' } },
      'At step 2, the input\'s id is 1001 (a number), but should be "1001" (text).',
    ],
    [
      { with: { pay: { by: ['card', '7'] }, seat: 'A' } },
      'the input\'s pay.by[1] is 7 (a number), but should be "7" (text).',
    ],
    [{ with: { pay: {}, seat: 'A' } }, 'the input\'s pay.by is ["card",7] (a list of 2), but should be absent.'],
    [{ with: { id: { $lt: 5 } } }, "the input's id is 1001 (a number), but should be under 5."],
    [{ with: { seat: 'A' }, returns: { ok: true } }, 'At step 2, the response is an error.'],
  ])('%j names the field, both values and their types', async (values, words) => {
    expect((await verdictOn({ called: 'book', ...values }, recording(calls))).reasoning).toContain(words);
  });
});
