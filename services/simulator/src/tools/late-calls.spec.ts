import { expect, test } from '@jest/globals';
import type { Criterion } from '@greenroom/definitions';
import { limitsSteps } from './late-calls.ts';

test.each<[Partial<Criterion>, boolean]>([
  [{ neverCalled: 'refund' }, true],
  [{ mayCall: 'refund' }, true],
  [{ called: 'refund', times: { max: 1 } }, true],
  [{ handoff: false }, true],
  [{ called: 'refund', times: { min: 1 } }, false],
  [{ handoff: true }, false],
  [{ says: 'refund' }, false],
])('a late step could fail %j: %s', (criterion, could) => {
  expect(limitsSteps(criterion as Criterion)).toBe(could);
});
