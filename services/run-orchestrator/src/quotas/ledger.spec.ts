import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import type { RunDefinition } from '@greenroom/contracts';
import { EMPTY_LEDGER, grants, reserve, runsToWake, updateClaim, usageOf, type Claim } from './ledger.ts';
import { started, type RunState } from '../run/state.ts';

const MONTH = '2027-01';
const run = (id: string, concurrency: number, total: number) => started(id, { concurrency, total } as RunDefinition);
const claim = (runId: string, wants: number, holds = 0) => ({ runId, wants, holds }) as Claim;
const having = (state: RunState, attempts: number, input: number): RunState => ({
  ...state,
  version: state.version + attempts,
  attempts,
  spend: { usage: { judge: { calls: attempts, input, output: 0 } } },
});

describe("a tenant's slots", () => {
  it('are shared equally, and what a small run leaves goes to the others', () => {
    const granted = grants([claim('a', 100), claim('b', 2), claim('c', 100)], 20);
    expect(Object.fromEntries(granted)).toEqual({ a: 9, b: 2, c: 9 });
  });

  it('pass to a new run only as the one that holds them lets go', () => {
    expect(Object.fromEntries(grants([claim('old', 8, 7), claim('new', 8)], 8))).toEqual({ old: 4, new: 1 });
  });

  it('go to an idle run, though an orchestrator that lags behind saw it busy', () => {
    const busy: RunState = { ...run('r', 1, 9), version: 2, open: new Map([['r.0.1', 'attempt']]) };
    const idle: RunState = { ...busy, version: 3, open: new Map() };
    const ledger = [idle, busy].reduce((before, state) => updateClaim(before, state, 1, MONTH), EMPTY_LEDGER);
    expect(runsToWake(ledger, 1)).toEqual(['r']);
  });

  it('are never overfilled, and every run gets to its end, whatever the order of events', async () => {
    const sizes = fc.array(fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 8 })), {
      minLength: 1,
      maxLength: 10,
    });
    const property = fc.property(
      fc.integer({ min: 1, max: 6 }),
      sizes,
      fc.array(fc.nat(), { minLength: 100, maxLength: 100 }),
      (slots, sized, dice) => {
        const runs = sized.map(([concurrency, total], index) => run(String(index), concurrency, total));
        const unstarted = [...runs];
        let ledger = EMPTY_LEDGER;
        const move = (state: RunState, settled?: string) => {
          ledger = reserve(updateClaim(ledger, state, slots, MONTH), state.id, slots);
          const window = grants(ledger.claims, slots).get(state.id) ?? 0;
          state.open.delete(settled ?? '');
          while (state.open.size < window && state.attempts < state.run.total)
            state.open.set(`${++state.attempts}`, 'attempt');
          state.finished = !state.open.size && state.attempts === state.run.total;
          ledger = updateClaim(ledger, state, slots, MONTH);
          expect(runs.reduce((sum, { open }) => sum + open.size, 0)).toBeLessThanOrEqual(slots);
          const [waiting] = runsToWake(ledger, slots);
          if (waiting) move(runs[Number(waiting)]!);
        };

        for (const die of dice) {
          const next = [...runs.filter(({ open }) => open.size), ...unstarted.slice(0, 1)];
          const state = next[die % next.length];
          if (!state) break;
          if (state === unstarted[0]) unstarted.shift();
          move(state, state.open.keys().next().value);
        }
        expect(ledger.claims).toEqual([]);
        const attempts = sized.reduce((sum, [, total]) => sum + total, 0);
        expect(usageOf(ledger)).toMatchObject([{ runs: runs.length, attempts }]);
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});

describe("a tenant's usage", () => {
  const state = run('r', 1, 9);
  const recorded = (...states: [RunState, string][]) =>
    states.reduce((ledger, [next, month]) => updateClaim(ledger, next, 1, month), EMPTY_LEDGER);

  it('is counted once, however late or often a state is recorded', () => {
    const states = [state, having(state, 2, 50), having(state, 1, 20), having(state, 2, 50)];
    const ledger = recorded(...states.map((next): [RunState, string] => [next, MONTH]));
    expect(usageOf(ledger)).toEqual([
      { month: MONTH, runs: 1, attempts: 2, usage: { judge: { calls: 2, input: 50, output: 0 } } },
    ]);
  });

  it('falls in the month of the work, also for a run that is reopened later', () => {
    const finished = { ...having(state, 9, 90), finished: true };
    const reopened: RunState = { ...finished, finished: false, work: { kind: 'retry', indexes: [0] } };
    const ledger = recorded(
      [state, MONTH],
      [finished, MONTH],
      [reopened, '2027-02'],
      [having(reopened, 10, 97), '2027-02'],
    );
    expect(usageOf(ledger)).toMatchObject([
      { month: '2027-02', runs: 0, attempts: 1, usage: { judge: { input: 7 } } },
      { month: MONTH, runs: 1, attempts: 9, usage: { judge: { input: 90 } } },
    ]);
  });
});
