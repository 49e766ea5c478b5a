import { describe, expect, it } from '@jest/globals';
import type { SecondOpinion } from '@greenroom/contracts';
import { agreementOf } from './agreement.ts';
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
  const times = (count: number, judge: SecondOpinion['judge'], person: SecondOpinion['person']) =>
    Array.from({ length: count }, () => ({ judge, person }));

  it("gives accuracy and Cohen's kappa, over several pages", () => {
    const first = agreementOf([...times(20, 'passed', 'passed'), ...times(5, 'passed', 'failed')]);
    const all = agreementOf([...times(10, 'failed', 'passed'), ...times(15, 'failed', 'failed')], first);
    expect(all).toMatchObject({ compared: 50, falsePasses: 5, falseFailures: 10, accuracy: 0.7 });
    expect(all.kappa).toBeCloseTo(0.4);
  });

  it('gives a judge that passes everything no credit', () => {
    expect(agreementOf([...times(90, 'passed', 'passed'), ...times(10, 'passed', 'failed')]).kappa).toBeCloseTo(0);
  });

  it('counts apart what the judge left unresolved', () => {
    const agreement = agreementOf(times(2, 'unresolved', 'passed'));
    expect([agreement.compared, agreement.unresolved, agreement.accuracy]).toEqual([0, 2, undefined]);
  });

  it('has no kappa when nobody ever answered otherwise', () => {
    expect(agreementOf(times(3, 'passed', 'passed'))).toMatchObject({ accuracy: 1, kappa: undefined });
  });
});
