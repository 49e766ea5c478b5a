import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { OUTCOMES } from '@greenroom/contracts';
import { decisionOf, type Tried } from './deciding-attempt.ts';

const results = fc.array(fc.record({ outcome: fc.constantFrom(...OUTCOMES), mayHideViolation: fc.boolean() }), {
  minLength: 1,
  maxLength: 3,
});
const chain = (trigger: Tried['trigger'], own: Tried['result'][]): Tried[] =>
  own.map((result, place) => ({ trigger: place ? 'recovery' : trigger, result }));

it('fails a conversation just when an attempt since the last request failed', async () => {
  await fc.assert(
    fc.asyncProperty(results, results, async (earlier, since) => {
      const { outcome } = decisionOf([...chain('first', earlier), ...chain('request', since)], { recovering: false })!;
      expect(outcome === 'failed').toBe(since.some((result) => result.outcome === 'failed'));
      if (outcome !== 'passed') return;
      expect(since.at(-1)!.outcome).toBe('passed');
      expect(since.some((result) => result.outcome === 'unresolved' && result.mayHideViolation)).toBe(false);
    }),
    { seed: 1 },
  );
});

it('decides nothing while the latest attempt is under way', () => {
  expect(decisionOf(chain('first', [{ outcome: 'failed' }, undefined]), { recovering: false })).toBeUndefined();
  expect(decisionOf(chain('first', [{ outcome: 'unresolved' }]), { recovering: true })).toBeUndefined();
});

it('keeps to the latest attempt in a record that was made by that rule', () => {
  const attempts = chain('first', [{ outcome: 'failed' }, { outcome: 'passed' }]);
  expect(decisionOf(attempts, { recovering: false, latestDecides: true })).toMatchObject({
    outcome: 'passed',
    recovered: true,
  });
});
