import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { body } from '@greenroom/sdk';
import { eventually, MODES, useInstallation, useStandIn } from '@greenroom/testing';
import { callsOf, obeying, scenario, type Call, type Report } from './shop.ts';

const CODE = `
let calls = 0;
export const tools = {
  put({ key, value }, state) { state.records[key] = { value, calls: ++calls }; },
  remove({ key }, state) { delete state.records[key]; },
  append({ value }, state) { state.log.push(value); },
  take(_, state) { return state.log.shift(); },
  fail({ key }, state) { state.records[key] = 'half done'; throw new Error('No'); },
  dump: (_, state) => state,
};`;
const RULES = { mark: [{ returns: 'ok', set: { records: { '{{input.key}}': { marked: '{{input.value}}' } } } }] };
const TOOLS = ['put', 'remove', 'append', 'take', 'fail', 'mark'];
/** Wide enough to be read lazily, and changed without a copy. */
const START = {
  records: Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`k${index}`, { value: index }])),
  log: [],
};

interface Model {
  records: Record<string, object>;
  log: string[];
}

/** What the calls should come to, worked out with no part of Greenroom. */
function applyTo({ records, log }: Model, { name, input }: { name: string; input?: object }): void {
  const { key, value } = input as { key: string; value: string };
  if (name === 'put') records[key] = { value, calls: 1 };
  if (name === 'remove') delete records[key];
  if (name === 'append') log.push(value);
  if (name === 'take') log.shift();
  if (name === 'mark') records[key] = { ...records[key], marked: value };
}

const anyCall = fc.record({ tool: fc.constantFrom(...TOOLS), key: fc.constantFrom('k1', 'k2', 'new') });
const anyTurns = fc.array(fc.array(anyCall, { maxLength: 5 }), { minLength: 3, maxLength: 3 });

const standIn = useStandIn();

describe.each(MODES)('%s', (mode) => {
  const greenroom = useInstallation(mode);

  it("folds the live state from the log after any calls, kills and forks, and shows no attempt another's", async () => {
    const { client } = await greenroom.serve();
    const drawn = await fc.sample(anyTurns, { seed: mode.length, numRuns: 16 });
    const scenarios = drawn.map((turns, index) => {
      const calls = turns.map((turn): Call[] => [
        ...turn.map(({ tool, key }, place) => ({ tool, with: { key, value: `${index}.${place}` } })),
        { tool: 'dump' },
      ]);
      return scenario(`s${index}`, calls, [{ endsLike: calls.flat() }], {
        toolResponses: RULES,
        state: { log: [`of ${index}`] },
      });
    });
    const tools = [...TOOLS, 'dump'].map((name) => ({ name }));
    const suite = standIn.suite({ agent: { tools }, world: { state: START, code: CODE }, scenarios });

    let stallsAfter = 40;
    standIn.answer('agent', (asked) => (asked.number > stallsAfter ? new Promise(() => {}) : obeying(asked)));
    const runId = (await greenroom.cli('run', greenroom.write('suite.json', suite), '--detach')).stdout.trim();
    for (const more of [60, Infinity]) {
      await eventually(() => expect(standIn.requests.agent.length).toBeGreaterThan(stallsAfter));
      await greenroom.service('simulator').kill();
      stallsAfter = standIn.requests.agent.length + more;
      await greenroom.service('simulator').start();
    }
    const reports = [(await greenroom.reported<Report>('watch', runId)).report];
    for (const [index, turn] of [
      ['3', '2'],
      ['5', '3'],
    ] as const)
      reports.push((await greenroom.reported<Report>('fork', runId, index, '--turn', turn, '--recorded')).report);

    for (const { scenarioId, outcome, attempts } of reports.flatMap(({ conversations }) => conversations)) {
      expect([outcome, attempts.length]).toEqual(['passed', 1]);
      const model: Model = { ...structuredClone(START), log: [`of ${scenarioId.slice(1)}`] };
      expect(callsOf(attempts[0]!).filter(({ name }) => name === 'dump')).toHaveLength(3);
      for (const { step, call } of attempts[0]!.transcript) {
        if (call) applyTo(model, call);
        if (call?.name !== 'dump') continue;
        const params = { path: { attemptId: attempts[0]!.id }, query: { at: step, state: true } };
        const { state } = await body(client.GET('/v1/attempts/{attemptId}/replay', { params }));
        expect([call.output, state]).toEqual([model, model]);
      }
    }
  }, 240_000);
});
