import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { counted, dollars, duration, grouped, outOfTen, percent, percentagePoints } from './numbers.ts';

const holds = <T>(property: fc.Property<T>) => fc.assert(property, { seed: 1, numRuns: 2000 });
const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });

describe('percent', () => {
  const counts = fc.integer({ min: 1, max: 10 ** 7 }).chain((whole) => {
    const part = fc.oneof(fc.nat(whole), fc.constantFrom(0, 1, whole - 1, whole));
    return fc.tuple(part, fc.constant(whole));
  });

  it.each([
    [1, 2, '50%'],
    [2, 3, '66.6%'],
    [57, 100, '57%'],
    [99_999, 100_000, '99.9%'],
    [1, 100_000, 'under 0.1%'],
    [0, 0, '0%'],
  ])('writes %d of %d as %s', (part, whole, text) => expect(percent(part, whole)).toBe(text));

  it('reads 100% only for all, and 0% only for none', () =>
    holds(
      fc.property(between(0, 1), (rate) => {
        expect([percent(rate) === '100%', percent(rate) === '0%']).toEqual([rate === 1, rate === 0]);
      }),
    ));

  it('is never above the rate, nor a tenth of a point below it', () =>
    holds(
      fc.property(counts, ([part, whole]) => {
        const tenths = Math.round(10 * (Number.parseFloat(percent(part, whole)) || 0));
        expect(BigInt(tenths)).toBe((1000n * BigInt(part)) / BigInt(whole));
      }),
    ));

  it('gives a rate the same words as its counts', () =>
    holds(fc.property(counts, ([part, whole]) => percent(part / whole) === percent(part, whole))));
});

describe('percentagePoints', () => {
  it.each([
    [0.125, '+12.5'],
    [-1, '-100.0'],
    [-0.0002, '-0.02'],
    [0.1 + 0.2 - 0.3, '0.0'],
  ])('writes %d as %s', (difference, text) => expect(percentagePoints(difference)).toBe(text));

  it('stays on the same side of zero', () =>
    holds(
      fc.property(between(1e-10, 1), fc.constantFrom(1, -1), (size, sign) => {
        const shown = Number(percentagePoints(sign * size));
        expect(Math.sign(shown)).toBe(sign);
        expect(Math.abs(shown - 100 * sign * size)).toBeLessThan(0.0501);
      }),
    ));
});

it('never lifts a score to a passing score that it missed', () =>
  holds(
    fc.property(fc.nat(1000), fc.nat(10), (hundredths, passScore) => {
      const score = hundredths / 100;
      return Number.parseFloat(outOfTen(score)) >= passScore === score >= passScore;
    }),
  ));

it('groups digits as English does', () =>
  holds(fc.property(fc.maxSafeNat(), (count) => grouped(count) === count.toLocaleString('en'))));

it('uses the singular only for one', () =>
  expect([counted(0, 'run'), counted(1, 'run'), counted(1200, 'criterion', 'criteria')]).toEqual([
    '0 runs',
    '1 run',
    '1,200 criteria',
  ]));

describe('duration', () => {
  it.each([
    [999.4, '999 ms'],
    [999.6, '1.0 s'],
    [59_940, '59.9 s'],
    [59_960, '1 min 0 s'],
    [125_000, '2 min 5 s'],
  ])('writes %d ms as %s', (ms, text) => expect(duration(ms)).toBe(text));

  it('reads back to within half a second', () =>
    holds(
      fc.property(fc.nat(10 ** 7), (ms) => {
        const parts = [...duration(ms).matchAll(/([\d.]+) (min|ms|s)/g)];
        const unitMs: Record<string, number> = { min: 60_000, s: 1000, ms: 1 };
        const read = parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * unitMs[unit!]!, 0);
        return Math.abs(read - ms) <= 500;
      }),
    ));
});

describe('dollars', () => {
  it.each([
    [0, '$0.00'],
    [0.0123, '$0.0123'],
    [0.5, '$0.50'],
    [0.99999, '$1.00'],
    [1234.567, '$1,234.57'],
  ])('writes %d as %s', (amount, text) => expect(dollars(amount)).toBe(text));

  it('never calls a cost free', () =>
    holds(fc.property(between(Number.MIN_VALUE, 10 ** 6), (amount) => /[1-9]/.test(dollars(amount)))));
});
