import { expect, it } from '@jest/globals';
import type { AttemptResult } from '@greenroom/contracts';
import { addResult, addSpend, NO_SPEND } from './spend.ts';

const PRICES = { agent: { input: 1, output: 2 } };
const agent = { calls: 1, input: 1e6, output: 1e6 };

it.each([
  ['was never called', { calls: 0, input: 0, output: 0 }, 3],
  ['used tokens', { calls: 1, input: 5, output: 5 }, undefined],
  ['reported no tokens', { calls: 1, input: 0, output: 0 }, undefined],
])('costs a run whose unpriced judge %s', (_, judge, cost) => {
  expect(addSpend(NO_SPEND, { agent, judge }, PRICES).cost).toBe(cost);
});

it('does not take an agent that reports no tokens for a free one, whatever its price', () => {
  const usage = { agent: { calls: 1, input: 0, output: 0 }, judge: agent };
  expect(addSpend(NO_SPEND, usage, { ...PRICES, judge: PRICES.agent })).toEqual({ usage, knownCost: 3 });
});

it.each([
  [{ input: 2, output: 3 }, 5],
  [undefined, undefined],
])('costs another judge by its own price, %j', (price, cost) => {
  const result = { usage: { judge: agent }, otherJudge: { model: 'other', price } } as AttemptResult;
  expect(addResult(NO_SPEND, result, { judge: PRICES.agent }).cost).toBe(cost);
});
