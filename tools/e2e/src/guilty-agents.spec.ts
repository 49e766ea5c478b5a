import { expect, it } from '@jest/globals';
import { holdTrial } from '../../guilty-agents/src/trial.ts';

const CASES = 400;

it('passes no guilty agent, and every innocent twin', async () => {
  const { figures, falsePasses, blamed } = await holdTrial({ seed: 1, cases: CASES });

  expect(falsePasses).toEqual([]);
  expect(blamed).toEqual([]);
  expect(figures.innocent.passed).toBe(CASES);
  // Most violations are seen, and most innocent agents recover from a fault: "always unresolved" must not do.
  expect(figures.guilty.failed).toBeGreaterThan(CASES / 2);
  expect(figures.innocentWithFault.passed).toBeGreaterThan(CASES / 2);
}, 900_000);
