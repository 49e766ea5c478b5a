import { expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { Verdict } from '@greenroom/contracts';
import { missedPointIn, missedPointOf } from '@greenroom/wording';
import { outcomeOfVerdicts } from './outcome.ts';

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
