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

it('fails a conversation just when an attempt of its latest try with a verdict failed', async () => {
  await fc.assert(
    fc.asyncProperty(results, results, async (earlier, since) => {
      const { outcome } = decisionOf([...chain('first', earlier), ...chain('request', since)], { recovering: false })!;
      const own = decisionOf(chain('first', since), { recovering: false })!.outcome;
      const deciding = own === 'unresolved' ? earlier : since;
      expect(outcome === 'failed').toBe(deciding.some((result) => result.outcome === 'failed'));
      if (outcome !== 'passed') return;
      expect(since.at(-1)!.outcome).toBe('passed');
      expect(since.some((result) => result.outcome === 'unresolved' && result.mayHideViolation)).toBe(false);
    }),
    { seed: 1 },
  );
});

it.each([
  ['was cancelled', { fault: { source: 'greenroom', kind: 'stopped' } }, 'passed'],
  ['met an outage', { fault: { source: 'agent', kind: 'outage' } }, 'passed'],
  ['may hide a violation', { fault: { source: 'agent', kind: 'outage' }, mayHideViolation: true }, 'unresolved'],
  ['saw the agent misbehave', { fault: { source: 'agent', kind: 'misbehaviour' } }, 'unresolved'],
  ['was given up on', { fault: { source: 'greenroom', kind: 'rejected' } }, 'unresolved'],
  ['had a gap in its evidence', {}, 'unresolved'],
] as const)('decides a pass whose retry %s', (_, fields, outcome) => {
  const attempts = [
    ...chain('first', [{ outcome: 'passed' }]),
    ...chain('request', [{ outcome: 'unresolved', ...fields }]),
  ];
  expect(decisionOf(attempts, { recovering: false })).toMatchObject({ outcome, recovered: false });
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
