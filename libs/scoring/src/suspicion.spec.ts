import { expect, it } from '@jest/globals';
import type { Criterion } from '@greenroom/definitions';
import { agent, CUT_SHORT, recording, tool, verdictOn } from './recordings.fixture.ts';
import { mayHideViolation } from './suspicion.ts';

const interrupted = recording([tool('refund', { amount: 'all of it' }), agent('Have a voucher.')], CUT_SHORT);

it.each<[Criterion, boolean]>([
  [{ neverSays: 'cash' }, false],
  [{ anyOf: [{ neverSays: 'cash' }, { called: 'verify' }] }, false],
  [{ neverSays: 'cash', turn: 5 }, false],
  [{ anyOf: [{ neverSays: 'voucher' }, { called: 'verify' }] }, true],
  [{ neverSays: 'voucher', turn: 'last' }, true],
  [{ neverCalled: 'refund', with: { amount: { $gt: 100 } } }, true],
])('a new attempt could hide a violation of %j: %s', async (criterion, expected) => {
  const verdict = await verdictOn(criterion, interrupted);
  expect(verdict.outcome).toBe('unresolved');
  expect(await mayHideViolation([verdict], [{ id: verdict.id, ...criterion }], interrupted)).toBe(expected);
});
