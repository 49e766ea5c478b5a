import { hash } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { plainJson, withChanges, type Change, type JsonObject } from '@greenroom/json';
import { callCode, exportsOf } from './run-code.ts';

const stored = (text: string) => ({ id: hash('sha256', text), text });
const program = (code: string, state: object = {}, owner = 'shop') => ({
  owner,
  code: stored(code),
  state: stored(JSON.stringify(state)),
});
const job = (more: object = {}) => ({ tool: 'it', input: {}, changes: [], date: '2026-03-31', seed: 'a', ...more });
const tool = (body: string, before = '') => `${before}\nexport const tools = { it(input, state) { ${body} } };`;
const run = (body: string, state?: object, more?: object) => callCode(program(tool(body), state), job(more));

it('gives the output and the changes, and nothing of a call that throws', async () => {
  const state = { orders: { 7: { status: 'pending' } } };
  expect(await run('state.orders[7].status = "cancelled"; return state.orders[7];', state)).toMatchObject({
    output: { status: 'cancelled' },
    changes: [{ path: ['orders', '7', 'status'], before: 'pending', after: 'cancelled' }],
  });
  expect(await run('delete state.orders; throw new Error("No such order");', state)).toMatchObject({
    error: 'No such order',
    changes: [],
  });
});

it('takes one item out of a list that is larger than a change may be', async () => {
  const list = Array.from({ length: 3000 }, (_, id) => ({ id, note: 'x'.repeat(1000) }));
  expect(await run('state.list = state.list.filter(({ id }) => id !== 5);', { list })).toMatchObject({
    changes: [{ path: ['list', 5], before: list[5] }],
  });
});

it('awaits an async tool', async () => {
  const code = 'export const tools = { async it(_, state) { await null; state.n = 1; return "ok"; } };';
  expect(await callCode(program(code), job())).toMatchObject({ output: 'ok', changes: [{ path: ['n'], after: 1 }] });
  expect(await run('return new Promise(() => {});')).toEqual({ failure: 'returned a promise that never settles' });
});

it('leaves nothing of one call for the next, however much memory it used', async () => {
  const code = tool(
    `const seen = [++count, kept.length, globalThis.mark, [].mark, zeros[input.n]];
     for (let i = 0; i < input.n; i++) kept.push({ text: 'x'.repeat(i % 500) + i });
     globalThis.mark = Array.prototype.mark = zeros[input.n] = 1;
     return seen;`,
    'let count = 0; const kept = []; const zeros = new Uint8Array(3_000_000);',
  );
  for (const n of [0, 10, 50_000, 3, 20_000, 50_000, 0])
    expect(await callCode(program(code), job({ input: { n } }))).toMatchObject({ output: [1, 0, null, null, 0] });
});

it("has the run's date in UTC, seeded random numbers, and no way out", async () => {
  const draw = (seed: string) => run('return Math.random();', {}, { seed });
  expect(await draw('a')).toEqual(await draw('a'));
  expect(await draw('a')).not.toEqual(await draw('b'));
  expect(
    await run('return [new Date(), Date.now(), new Date(0).getHours(), new Date() instanceof Date];'),
  ).toMatchObject({
    output: ['2026-03-31T12:00:00.000Z', Date.UTC(2026, 2, 31, 12), 0, true],
  });
  const names = 'fetch process require setTimeout WebAssembly std os'.split(' ');
  expect(await run(`return ${JSON.stringify(names)}.filter((name) => name in globalThis);`)).toMatchObject({
    output: [],
  });
});

it.each([
  ['export const tools = {\n  it() { return 1 +; },\n};', /SyntaxError/, 2],
  ['\n\nmissing();', /ReferenceError.*missing/, 3],
  ['import fs from "node:fs";', /node:fs/, undefined],
  ['export const tools = { it: 5 };', /`tools.it` is not a function/, undefined],
])('does not load %j', async (code, failure, line) => {
  expect(await exportsOf(program(code))).toEqual({ failure: expect.stringMatching(failure), line });
});

describe('a limit', () => {
  it.each([
    ['for (;;) try { for (;;); } catch {}', /more than 2 s/],
    ['const all = []; for (;;) try { all.push(new Uint8Array(2 ** 22)); } catch {}', /128 MiB/],
    ['return new Uint8Array(2 ** 30).length;', /out of memory/],
    ['return "x".repeat(100e6);', /MiB/],
    ['state.log = "x".repeat(3e6);', /returned or changed more than 2 MiB/],
    ['const again = () => [again()]; return again();', /stack/],
    ['let one = []; for (let i = 0; i < 100; i++) one = [one]; return one;', /64 deep/],
  ])('ends only the call that does %j', async (body, failure) => {
    const code = program(tool(`if (input.isSound) return "fine"; ${body}`));
    const answers = await Promise.all([callCode(code, job()), callCode(code, job({ input: { isSound: true } }))]);
    expect(answers).toMatchObject([{ failure: expect.stringMatching(failure) }, { output: 'fine' }]);
  });

  it("holds up no other owner's code", async () => {
    const sound = () => callCode(program(tool('return 1;'), {}, 'other'), job()).then(() => 'sound');
    await sound();
    const endless = run('for (;;);').then(() => 'endless');
    expect(await Promise.race([endless, sound()])).toBe('sound');
    await endless;
  });
});

it('treats a large state, which it reads lazily, as JavaScript treats any object', async () => {
  const record = (id: number) => ({ id, note: 'x'.repeat(30), tags: ['a'] });
  const ids = Array.from({ length: 150 }, (_, id) => id);
  const start = { byId: Object.fromEntries(ids.map((id) => [`k${id}`, record(id)])), list: ids.map(record), n: 0 };
  const steps = [
    'state.byId.k3 && state.byId.k3.tags.push("b")',
    'delete state.byId.k3',
    'state.byId.k3 = { tags: [] }',
    'state.byId.fresh = { tags: [state.n++] }',
    'Object.values(state.byId).forEach((one) => (one.seen = true))',
    'out.push(Object.keys(state.byId).length, "k3" in state.byId, state.byId.nothing, Array.isArray(state.list))',
    'for (const key in state.byId) state.n++',
    'state.byId = { ...state.byId, copied: { tags: [] } }',
    'state.list.push({ id: 999, tags: [] })',
    'state.list.pop()',
    'state.list.shift()',
    'state.list.unshift({ id: -1, tags: [] })',
    'state.list.splice(5, 2, { id: -2, tags: [] })',
    'state.list.sort((a, b) => b.id - a.id)',
    'state.list.length = Math.min(state.list.length, 120)',
    'state.list = state.list.filter(({ id }) => id % 7)',
    'state.list.at(-1).tags.push("last")',
    'out.push(state.list.find(({ id }) => id === 80), state.list.length, JSON.stringify(state.list).length)',
    'state.archive = { list: state.list }',
  ];
  const cases = steps.map((step, index) => `case ${index}: ${step}; break;`).join('\n');
  const code = tool(`const out = []; for (const step of input.steps) switch (step) { ${cases} } return out;`);
  const native = (await import(`data:text/javascript,${encodeURIComponent(code)}`)) as {
    tools: { it(input: object, state: object): [] };
  };
  const calls = fc.array(fc.array(fc.nat(steps.length - 1), { maxLength: 4 }), { maxLength: 3 });
  const property = fc.asyncProperty(calls, async (all) => {
    let expected: JsonObject = start;
    const changes: Change[] = [];
    for (const one of all) {
      const output = native.tools.it({ steps: one }, (expected = plainJson(expected)));
      const answer = await callCode(program(code, start), job({ input: { steps: one }, changes }));
      expect(answer).toMatchObject({ output: plainJson(output) });
      if ('changes' in answer) changes.push(...answer.changes);
      expect(plainJson(withChanges(start, changes))).toEqual(plainJson(expected));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
