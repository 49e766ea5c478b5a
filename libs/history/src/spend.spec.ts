import { expect, it } from '@jest/globals';
import { addSpend, NO_SPEND } from './spend.ts';

const PRICES = { agent: { input: 1, output: 2 } };
const agent = { calls: 1, input: 1e6, output: 1e6 };

it.each([
  ['was never called', { calls: 0, input: 0, output: 0 }, 3],
  ['used tokens', { calls: 1, input: 5, output: 5 }, undefined],
  ['reported no tokens', { calls: 1, input: 0, output: 0 }, undefined],
])('costs a run whose unpriced judge %s', (_, judge, cost) => {
  expect(addSpend(NO_SPEND, { agent, judge }, PRICES).cost).toBe(cost);
});
