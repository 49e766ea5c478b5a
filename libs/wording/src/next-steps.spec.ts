import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { AttemptResult, Fault, Run, Verdict } from '@greenroom/contracts';
import { outcomeOfVerdicts } from '@greenroom/scoring';
import { missedPointIn, missedPointOf, retryBlocker } from './next-steps.ts';

const verdict = (fields: Partial<Verdict>): Verdict => ({
  id: 'c',
  label: 'Refunds',
  required: true,
  outcome: 'not_applicable',
  reasoning: '',
  evidence: [],
  ...fields,
});

it('finds the same missed point in the verdicts as in the result that scoring derives from them', async () => {
  const fields = fc.record({
    required: fc.boolean(),
    shared: fc.boolean(),
    outcome: fc.constantFrom('passed', 'failed', 'unresolved', 'not_applicable'),
  });
  const titles = new Set<string | undefined>();
  const agrees = fc.property(fc.array(fields, { maxLength: 4 }), (all) => {
    const verdicts = all.map((one, place) => verdict({ ...one, id: `c${place}` }));
    titles.add(missedPointIn(verdicts)?.title);
    expect(missedPointIn(verdicts)).toBe(missedPointOf(outcomeOfVerdicts(verdicts)));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 1000 });
  expect(titles).toEqual(new Set([undefined, 'Nothing was tested', 'The test missed its point']));
});

describe('retryBlocker', () => {
  const faulted = (kind: Fault['kind']): AttemptResult => ({
    outcome: 'unresolved',
    endReason: 'interrupted',
    durationMs: 1,
    usage: {},
    unmet: [],
    fault: { source: 'agent', kind, message: kind },
  });
  const stoppedBy = (reason: NonNullable<Run['stop']>['reason'], message = '') => ({ stop: { reason, message } });
  const unresolved = (['outage', 'rejected'] as const).map((kind) => ({
    attempts: [{ id: 'r.0.1', trigger: 'first' as const, result: faulted(kind) }],
  }));

  it.each([
    ['an outage', faulted('outage'), {}, undefined],
    ['a refused setting', faulted('rejected'), {}, 'fix'],
    ['a criterion that never arose', { outcome: 'unresolved' as const, criteria: [verdict({})] }, {}, 'fix'],
    ['a cancelled run', undefined, stoppedBy('cancelled'), undefined],
    ['a spent budget', undefined, stoppedBy('budget'), 'budget'],
    ["another conversation's outage, which stopped the run", undefined, stoppedBy('fault', 'outage'), undefined],
    [
      "another conversation's refusal, which stopped the run",
      faulted('stopped'),
      stoppedBy('fault', 'rejected'),
      'fix',
    ],
  ])('after %s', (_, attempt, run, blocker) => expect(retryBlocker(attempt, run, unresolved)).toBe(blocker));
});
