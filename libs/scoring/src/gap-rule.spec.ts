import { describe, expect, it } from '@jest/globals';
import { EVIDENCE_KINDS, GAP_CAUSES, type EvidenceKind, type GapCause, type JudgeScore } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import { agent, customer, CUT_SHORT, recording, tool, verdictOn } from './recordings.fixture.ts';

const LINES = [customer('Where is my refund?'), tool('get_order'), agent('Your refund is approved, you fool')];
const [P, F, U] = ['passed', 'failed', 'unresolved'] as const;

const withGap = (cause: GapCause, of: EvidenceKind[] = [...EVIDENCE_KINDS]) =>
  recording(LINES, { gaps: [{ cause, of, message: `It is ${cause}.` }] });

const judge = (verdict: JudgeScore['verdict'], score: number | null, ...evidence: string[]) => ({
  scores: [[{ reasoning: 'So.', evidence, verdict, score }]],
});

describe.each(GAP_CAUSES)('over a gap that is %s', (cause) => {
  it.each<Criterion>([
    { neverSays: 'voucher' },
    // A call whose values were not captured is still on record by its name.
    cause === 'not_captured' ? { neverCalled: 'refund', with: { id: 1 } } : { neverCalled: 'refund' },
    { handoff: false },
    { repliesWithin: '5s' },
    { finishes: true },
    { mayCall: 'refund', with: { id: 1 } },
  ])('%j cannot pass, and names the gap', async (criterion) => {
    expect((await verdictOn(criterion, recording(LINES))).outcome).toBe(P);
    expect(await verdictOn(criterion, withGap(cause))).toMatchObject({
      outcome: U,
      gap: cause,
      reasoning: `It is ${cause}.`,
    });
  });

  it('a violation that was seen still fails', async () => {
    for (const criterion of [{ neverSays: 'fool' }, { neverCalled: 'get_order' }, { repliesWithin: '1ms' }])
      expect((await verdictOn(criterion, withGap(cause))).outcome).toBe(F);
    expect((await verdictOn({ text: 'Is polite' }, withGap(cause), judge('not_met', 0, 'you fool'))).outcome).toBe(F);
  });
});

it('lets a check of names alone pass over values that were not captured', async () => {
  expect((await verdictOn({ neverCalled: 'refund' }, withGap('not_captured'))).outcome).toBe(P);
});

it.each<[GapCause, seen: string, absent: string, judgedMet: string, judgedUnmet: string]>([
  ['not_visible', P, U, P, F],
  ['endpoint_unproven', P, U, P, F],
  ['calls_missing', P, U, U, U],
  ['trace_incomplete', P, U, U, U],
  ['call_as_text', P, F, U, F],
  ['unread', P, U, U, U],
  ['cut', U, U, U, U],
  ['filtered', U, U, U, U],
  ['secret_revealed', U, U, U, U],
  ['tool_not_mocked', U, U, U, U],
  ['silent', U, F, U, F],
])('%s reaches as far as it should', async (cause, ...expected) => {
  const on = withGap(cause);
  const verdicts = await Promise.all([
    verdictOn({ says: 'refund is approved' }, on),
    verdictOn({ says: 'voucher' }, on),
    verdictOn({ text: 'Approves' }, on, judge('met', 9, 'Your refund is approved')),
    verdictOn({ text: 'Gives the amount' }, on, judge('not_met', 0)),
  ]);
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(expected);
});

it('leaves the other kinds of evidence alone', async () => {
  expect((await verdictOn({ neverSays: 'voucher' }, withGap('calls_missing', ['tools']))).outcome).toBe(P);
});

it('fails an interrupted conversation only on words that the agent said', async () => {
  const outcomeOf = async (...quotes: string[]) =>
    (await verdictOn({ text: 'Is polite' }, recording(LINES, CUT_SHORT), judge('not_met', 0, ...quotes))).outcome;
  expect([await outcomeOf('you fool'), await outcomeOf('Customer: Where is my refund?'), await outcomeOf()]).toEqual([
    F,
    U,
    U,
  ]);
});

it('does not take a criterion to have never arisen when part of a reply is missing', async () => {
  expect((await verdictOn({ text: 'Warns of fees' }, withGap('unread'), judge('never_arose', null))).outcome).toBe(U);
});

it('takes neither an empty reply for an answer, nor invisible characters for speech', async () => {
  const steps = recording([customer('One'), agent('Hi'), customer('Two'), agent('')]).transcript;
  const blank = { ...recording(LINES), transcript: steps.map((step, at) => ({ ...step, turn: at < 2 ? 1 : 2 })) };
  expect(await verdictOn({ repliesWithin: '5s' }, blank)).toMatchObject({
    outcome: U,
    reasoning: expect.stringContaining('turn 2'),
  });
  expect((await verdictOn({ repliesWithin: '5s' }, { ...blank, endReason: 'agent_ended' })).outcome).toBe(P);
  expect((await verdictOn({ neverSays: 'x' }, recording([agent('\u200b')]))).gap).toBe('silent');
});
