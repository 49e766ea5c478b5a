import { describe, expect, it } from '@jest/globals';
import { agreementOf, cellOf, noPairs } from './agreement.ts';
import { passPowerK } from './pass-power-k.ts';

describe('passPowerK', () => {
  const cases = [
    { passed: 4, trials: 4 },
    { passed: 2, trials: 4 },
  ];

  it.each([
    [1, 0.75],
    [2, (1 + 1 / 6) / 2],
    [3, 0.5],
  ])('at k = %d is %d', (k, chance) => expect(passPowerK(cases, k)).toBeCloseTo(chance));

  it('is unknown past the number of repetitions', () => expect(passPowerK(cases, 5)).toBeUndefined());

  it('copes with many repetitions', () => expect(passPowerK([{ passed: 999, trials: 1000 }], 500)).toBeCloseTo(0.5));
});

describe('agreementOf', () => {
  it("gives accuracy and Cohen's kappa", () => {
    const { accuracy, kappa } = agreementOf({ truePasses: 20, falsePasses: 5, falseFailures: 10, trueFailures: 15 });
    expect(accuracy).toBeCloseTo(0.7);
    expect(kappa).toBeCloseTo(0.4);
  });

  it('gives a judge that passes everything no credit', () => {
    expect(agreementOf({ ...noPairs(), truePasses: 90, falsePasses: 10 }).kappa).toBeCloseTo(0);
  });

  it('leaves out what is undefined', () => {
    expect(agreementOf(noPairs())).toEqual({ compared: 0 });
    expect(agreementOf({ ...noPairs(), truePasses: 3 })).toEqual({ compared: 3, accuracy: 1 });
  });

  it("names a cell from the judge's side", () => {
    expect([cellOf(true, false), cellOf(false, true)]).toEqual(['falsePasses', 'falseFailures']);
  });
});
