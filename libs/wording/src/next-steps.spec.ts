import { describe, expect, it } from '@jest/globals';
import type { AttemptResult, Fault, Run, Verdict } from '@greenroom/contracts';
import { retryBlocker } from './next-steps.ts';

const neverArose: Verdict = {
  id: 'c',
  label: 'Refunds',
  required: true,
  outcome: 'not_applicable',
  reasoning: '',
  evidence: [],
};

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
    ['a criterion that never arose', { outcome: 'unresolved' as const, criteria: [neverArose] }, {}, 'fix'],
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
