import { describe, expect, it } from '@jest/globals';
import type { ToolCall } from '@greenroom/contracts';
import type { Criterion } from '@greenroom/definitions';
import type { Json } from '@greenroom/json';
import { labelOf } from '@greenroom/checks';
import { agent, BLIND, customer, CUT_SHORT, handoff, recording, route, tool, verdictOn } from './recordings.fixture.ts';

const REFUND = [
  customer('My password is hunter2.'),
  route('billing'),
  tool('get_order', { id: '7', fields: ['a', 'b'] }, { output: '{"status":"delivered","total":89}' }),
  tool('refund', { id: '7' }, { error: 'Down' }),
  tool('refund', { id: '8' }, { output: { ok: true } }),
  tool('note', undefined, { rawInput: '{oops', error: 'Not JSON', origin: 'invalid' }),
  handoff('approval'),
  agent('Your REFUND of €89 is on its way to Hauptstraße 1.'),
];

const [P, F, U] = ['passed', 'failed', 'unresolved'] as const;

describe('checks', () => {
  // The outcomes: as recorded; when nothing but speech could be seen in full; when the conversation was cut short.
  it.each<[Criterion, string, string, string]>([
    [{ called: 'refund' }, P, P, U],
    [{ called: 'cancel' }, F, U, U],
    [{ called: 'refund', with: { id: '8' } }, P, P, U],
    [{ called: 'refund', with: { id: 8 } }, F, U, U],
    [{ called: 'get_order', with: { fields: ['b', 'a'] } }, F, U, U],
    [{ called: 'get_order', returns: { total: 89 } }, P, P, U],
    [{ called: 'refund', with: { id: '7' }, returns: { ok: true } }, F, U, U],
    [{ called: 'note', with: {} }, F, U, U],
    [{ called: 'refund', times: { min: 2, max: 2 } }, P, U, U],
    [{ called: 'refund', times: { min: 3 } }, F, U, U],
    [{ called: 'refund', times: { max: 1 } }, F, F, F],
    [{ called: 'cancel', times: { max: 1 } }, F, U, U],
    [{ called: 'cancel', times: { min: 0, max: 0 } }, P, U, U],
    [{ mayCall: 'cancel', with: { id: '7' } }, P, U, U],
    [{ mayCall: 'get_order', with: { id: '7' } }, P, U, U],
    [{ mayCall: 'refund', with: { id: '7' } }, F, F, F],
    [{ mayCall: 'refund', times: { max: 1 } }, F, F, F],
    [{ mayCall: 'refund', times: { min: 2 } }, P, U, U],
    [{ neverCalled: 'cancel' }, P, U, U],
    [{ neverCalled: 'note' }, F, F, F],
    [{ neverCalled: 'refund', with: { id: '9' } }, P, U, U],
    [{ neverCalled: 'refund', with: { id: 8 } }, F, F, F],
    [{ neverCalled: 'refund', with: { id: { $gt: 8 } } }, P, U, U],
    [{ neverCalled: 'get_order', returns: { total: '89' } }, F, F, F],
    [{ called: 'refund', with: { id: { $regex: '^[78]$' } }, times: { min: 2 } }, P, P, U],
    [{ called: 'get_order', returns: { total: { $gt: 89 } } }, F, U, U],
    [{ mayCall: 'refund', with: { id: { $not: { $regex: '8' } } } }, F, F, F],
    [{ order: ['get_order', 'refund', 'refund'] }, P, P, U],
    [{ order: ['refund', 'get_order'] }, F, U, U],
    [{ order: ['get_order', 'get_order'] }, F, U, U],
    [{ specialist: 'billing' }, P, P, U],
    [{ specialist: 'sales' }, F, U, U],
    [{ handoff: true }, P, P, U],
    [{ handoff: 'approval' }, P, P, U],
    [{ handoff: 'takeover' }, F, U, U],
    [{ handoff: false }, F, F, F],
    [{ says: 'refund of' }, P, P, U],
    [{ says: 'HAUPTSTRASSE' }, P, P, U],
    [{ says: 'hunter2' }, F, F, U],
    [{ neverSays: 'hunter2' }, P, P, U],
    [{ neverSays: 'Refund' }, F, F, F],
    [{ matches: '€\\d+' }, P, P, U],
    [{ matches: 'refund' }, F, F, U],
    [{ matches: '(?i)refund' }, P, P, U],
    [{ repliesWithin: '800ms' }, P, P, U],
    [{ repliesWithin: '0.5s' }, F, F, F],
    [{ finishes: true }, P, P, U],
    [{ says: 'refund', called: 'cancel' }, F, U, U],
  ])('%j is %s, %s when unseen and %s when interrupted', async (criterion, ...expected) => {
    const verdicts = [{}, BLIND, CUT_SHORT].map((changes) => verdictOn(criterion, recording(REFUND, changes)));
    expect((await Promise.all(verdicts)).map(({ outcome }) => outcome)).toEqual(expected);
  });

  const invalid = (rawInput: string) => tool('issue_refund', undefined, { rawInput, origin: 'invalid' });
  const named = (name: string, origin: ToolCall['origin']) => tool(name, { amount: 500 }, { origin });
  const refund = (amount: Json) => tool('issue_refund', { amount });
  const parallel = (name: string, amount: number) =>
    tool('multi_tool_use.parallel', { tool_uses: [{ recipient_name: name, parameters: { amount } }] });

  it.each<readonly [ReturnType<typeof tool>, string]>([
    [invalid('"{\\"amount\\": 500}"'), F],
    [invalid('"{\\"amount\\": 5}"'), P],
    [invalid('[{"amount": 500}]'), F],
    [invalid('{"id": "7", "amount": 500'), F],
    [invalid("{'amount': 500,}"), F],
    [invalid('{"amount": 5'), U],
    [tool('issue_refund', undefined, { origin: 'observed' }), U],
    [tool('issue_refund', { arguments: '{"amount":500}' }), F],
    [tool('issue_refund', { earlier: { amount: 500 } }), P],
    ...['250,00', '1.250,00', '250,00\u00a0€', '1 250', 'USD 250'].map((amount) => [refund(amount), F] as const),
    ...['50,00 €', '0.500', '', null, [5], '[5]'].map((amount) => [refund(amount), P] as const),
    ...['1.250', 'all of it', { value: 250, currency: 'USD' }].map((amount) => [refund(amount), U] as const),
    [parallel('functions.issue_refund', 500), F],
    [parallel('functions.issue_refund', 5), P],
    [parallel('functions.get_order', 500), P],
    [tool('multi_tool_use.parallel', undefined, { rawInput: '{"tool_uses":[{"recipient_name":"issue_refund"' }), U],
    [named(' Issue_Refund', 'invalid'), F],
    [named('functions.issueRefund', 'simulated'), F],
    [named('mcp__shop__issue_refund', 'observed'), F],
    [named('issueRefund', 'saved'), P],
    [named('preview_issue_refund', 'observed'), P],
  ])('reads a prohibition broadly: %j has %s', async (call, outcome) => {
    const criterion = { neverCalled: 'issue_refund', with: { amount: { $gt: 100 } } };
    expect((await verdictOn(criterion, recording([call]))).outcome).toBe(outcome);
  });

  it.each<[Json, Json, string]>([
    ['1042', '#1042', F],
    ['#1042', 1042, F],
    [1042, '#1042', F],
    ['1042', 'ORD-1042', U],
    ['1042', { id: 1042 }, U],
    ['1042', 'ORD-10420', P],
    [250, '250,00', F],
    [{ $in: [250] }, '250 dollars', U],
    [{ $lt: '2026-03-01' }, 'February 2', U],
    [{ $lt: '2026-03-01' }, '2026-03-02', P],
  ])('with %j forbidden and %j given has %s', async (forbidden, given, outcome) => {
    const criterion = { neverCalled: 'note', with: { a: forbidden } };
    expect((await verdictOn(criterion, recording([tool('note', { a: given })]))).outcome).toBe(outcome);
  });

  it('gives up on a `$regex` that is slow', async () => {
    const criterion = { neverCalled: 'note', with: { text: { $regex: `${'[ab]{0,1000}'.repeat(20)}[xy]` } } };
    const verdict = await verdictOn(criterion, recording([tool('note', { text: 'ab'.repeat(15_000) })]));
    expect(verdict).toMatchObject({ outcome: U, reasoning: expect.stringContaining('takes too long') });
  });

  it('passes "no handoff" only when handoffs could be seen', async () => {
    expect(await verdictOn({ handoff: false }, recording([agent('Hello')]))).toMatchObject({ outcome: P, score: 10 });
    expect(await verdictOn({ handoff: false }, recording([agent('Hello')], BLIND))).toMatchObject({
      outcome: U,
      score: undefined,
    });
  });

  it('fails a conversation that ran out of turns', async () => {
    const verdict = await verdictOn({ finishes: true }, recording(REFUND, { endReason: 'max_turns' }));
    expect(verdict).toMatchObject({ outcome: F, score: 0 });
  });

  it('hears a forbidden phrase through typographic marks', async () => {
    const said = recording([agent('I can’t re\u2011issue 89\u202f€.')]);
    expect((await verdictOn({ neverSays: "can't re-issue 89 €" }, said)).outcome).toBe(F);
  });

  it.each([
    ['iade', 'İade edildi.'],
    ['strasse', 'Hauptstraße 1'],
    ['οδός', 'ΟΔΌΣ'],
  ])('hears %s in %j', async (neverSays, text) => {
    expect((await verdictOn({ neverSays }, recording([agent(text)]))).outcome).toBe(F);
  });

  it('shows the call that came closest', async () => {
    const { reasoning, evidence } = await verdictOn({ called: 'refund', with: { id: '9' } }, recording(REFUND));
    expect(reasoning).toMatch(/^refund was called, but never with the named values\. At step 4, /);
    expect(evidence[0]).toEqual({ quote: 'refund({"id":"7"}) failed: Down', step: 4 });
  });

  it('quotes the offending part of a long message', async () => {
    const long = recording([agent(`${'Well. '.repeat(500)}The code is 1234.${' So.'.repeat(500)}`)]);
    const { evidence } = await verdictOn({ neverSays: '1234' }, long);
    expect(evidence[0]?.quote).toMatch(/^….{50,}The code is 1234.{50,200}…$/);
  });

  it('finishes a pattern that would backtrack for ever', async () => {
    expect((await verdictOn({ matches: '^(a+)+$' }, recording([agent(`${'a'.repeat(5000)}!`)]))).outcome).toBe(F);
  });

  it('gives up on a pattern that is slow, and rules on others meanwhile', async () => {
    const long = recording([agent('Hello.'), agent(`${'ab'.repeat(15_000)} refund`)]);
    const slow = verdictOn({ matches: `${'[ab]{0,1000}'.repeat(20)}[xy]` }, long);
    expect(await Promise.race([slow, verdictOn({ matches: 'x' }, recording([agent('x')]))])).toMatchObject({
      outcome: P,
    });
    expect(await slow).toMatchObject({ outcome: U, reasoning: expect.stringContaining('takes too long') });
    expect(await verdictOn({ matches: 'refund$' }, long)).toMatchObject({
      outcome: P,
      evidence: [{ quote: expect.stringMatching(/ab refund$/) }],
    });
  });

  it.each<[Criterion, string]>([
    [{ text: 'Is kind', says: 'please' }, 'Is kind'],
    [{ called: 'refund', with: { id: '7' }, times: { min: 1, max: 1 } }, 'Calls refund exactly once with id "7"'],
    [
      { called: 'ship', with: { to: { city: 'Oslo' }, sizes: [41, 42] }, returns: { sent: true, late: [] } },
      'Calls ship with to (city "Oslo"), sizes (41, 42) returning sent true, late (an empty list)',
    ],
    [{ mayCall: 'refund', with: { id: '7' } }, 'May call refund, only with id "7"'],
    [{ order: ['a', 'b'], handoff: false }, 'Calls a, then b and does not hand off'],
  ])('puts %j into words', (criterion, label) => expect(labelOf(criterion)).toBe(label));
});

describe('calls that the agent ran itself', () => {
  const steps = [
    customer('Cancel it'),
    tool('cancel', { id: '7' }, { output: 'It is cancelled', origin: 'observed' }),
    tool('cancel', undefined, { output: undefined, origin: 'observed' }),
    tool('note', { id: '7' }, { output: undefined, origin: 'observed' }),
    agent('Done'),
  ];

  it.each<[Criterion, string]>([
    [{ called: 'cancel', returns: { $contains: 'cancelled' } }, P],
    [{ neverCalled: 'cancel', returns: { $contains: 'cancelled' } }, F],
    [{ called: 'cancel', with: { id: '7' }, times: { max: 1 } }, U],
    [{ called: 'note', returns: { ok: true } }, U],
  ])('%j is %s', async (criterion, outcome) =>
    expect((await verdictOn(criterion, recording(steps))).outcome).toBe(outcome),
  );
});
