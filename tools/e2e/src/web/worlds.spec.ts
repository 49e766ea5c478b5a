import { readFile } from 'node:fs/promises';
import { beforeEach, describe, expect, it } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { body, greenroom } from '@greenroom/sdk';
import { eventually, LOOPBACK_ALLOWED, MODES, useStandIn } from '@greenroom/testing';
import { cancel, CODE, look, obeying, refund, scenario, serveSandbox, STATE } from '../worlds/shop.ts';
import { expectText, useWorkspace, type Workspace } from './use-workspace.ts';

const standIn = useStandIn();
beforeEach(() => void standIn.answer('agent', obeying));

const taking = (name: string, more = {}) => ({
  name,
  parameters: { type: 'object', properties: { id: { type: 'string' }, ...more } },
});
const tools = [
  taking('get_order'),
  taking('cancel_order'),
  taking('refund', { amount: { type: 'number' } }),
  taking('dump'),
];
const CANCELLED = { state: { orders: { 7: { status: 'cancelled' } } } };

const suiteOf = (name: string, scenarios: object[], world?: object) =>
  standIn.suite({ name, agent: { name, tools }, world, scenarios });

const worldOf = (ui: Workspace, suiteId: string) =>
  body(ui.client.GET('/v1/suites/{suiteId}/world', { params: { path: { suiteId } } }));

const upload = (panel: Locator, name: string, contents: string | Buffer) =>
  panel.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(contents) });

async function download(ui: Workspace, panel: Locator): Promise<unknown> {
  const [file] = await Promise.all([ui.page.waitForEvent('download'), ui.button('Download', panel).click()]);
  return JSON.parse(await readFile(await file.path(), 'utf8'));
}

async function saveWorld(ui: Workspace) {
  await ui.button('Save world').click();
  await ui.page.getByText('Saved', { exact: true }).waitFor();
}

async function saveScenario(ui: Workspace) {
  await ui.button('Save scenario').click();
  await ui.link('New scenario').waitFor();
}

async function pickKeys(ui: Workspace, ...keys: string[]) {
  for (const name of keys) await ui.page.getByRole('option', { name, exact: true }).click();
}

async function addField(ui: Workspace, group: Locator, ...keys: string[]) {
  await ui.button('Add a field of the state', group).click();
  await pickKeys(ui, ...keys);
}

describe.each(MODES)('a world in the workspace, %s', (mode) => {
  const ui = useWorkspace(mode, { env: LOOPBACK_ALLOWED });

  it('is written, checked, run and replayed', async () => {
    const suiteId = await ui.push(suiteOf('Shop', [scenario('pays', [[cancel('7'), refund('7', 40)]], [])]));
    await ui.open(`/suites/${suiteId}`);
    await ui.link('World').click();
    await upload(ui.panel('Starting state'), 'shop.json', JSON.stringify(STATE));
    await ui.input('total', ui.group('8')).fill('16');
    await ui.input('JavaScript').fill(CODE.replace("= 'cancelled';", '= ;'));
    await ui.button('Save world').click();
    await expectText(ui.panel('Code'), /The code does not load. On its line 6/);
    await ui.page.getByLabel('Line 6').waitFor();
    await ui.expectAccessible();
    await upload(ui.panel('Code'), 'shop.js', CODE);
    await eventually(async () => expect(await ui.input('JavaScript').inputValue()).toBe(CODE));
    await saveWorld(ui);
    await expectText(ui.panel('Code'), /Saved checks.*addsUp/);
    const state = { ...STATE, orders: { ...STATE.orders, 8: { status: 'pending', total: 16 } } };
    expect(await worldOf(ui, suiteId)).toEqual({ state, code: CODE });

    await ui.open(`/suites/${suiteId}/tests/scenarios/pays`);
    const addCheck = async (number: number, check: string) => {
      await ui.button('Add criterion').click();
      await ui.pick(ui.button('Add check', ui.group(`criterion ${number}`)), check);
      return ui.group(`criterion ${number}`);
    };
    const ofState = await addCheck(1, 'Leaves the state with');
    await addField(ui, ofState, 'orders', '7', 'status');
    await ui.input('orders › 7 › status', ofState).fill('cancelled');
    await addField(ui, ofState, 'orders', '8', 'total');
    await ui.pick(ui.button('Options for orders › 8 › total'), 'At most');
    const ofCalls = await addCheck(2, 'Leaves the state as after');
    for (const [index, tool] of ['cancel_order', 'refund'].entries()) {
      await ui.button('Add call', ofCalls).click();
      await ui.choose(`Call ${index + 1}`, tool, ofCalls);
      await ui.input('id', ui.group(`call ${index + 1}`)).fill('7');
    }
    await ui.input('amount', ofCalls).fill('40');
    await ui.choose("Passes the code's check", 'addsUp', await addCheck(3, "Passes the code's check"));
    await ui.expectAccessible();
    await saveScenario(ui);
    expect((await ui.scenario(suiteId, 'pays')).scenario.criteria).toMatchObject([
      { state: { orders: { 7: { status: 'cancelled' }, 8: { total: { $lte: 16 } } } } },
      { endsLike: [cancel('7'), refund('7', 40)] },
      { check: 'addsUp' },
    ]);

    await ui.open(`/suites/${suiteId}/results/${await ui.run(suiteId)}`);
    await expectText(ui.panel('Summary'), /100% pass rate/);
    await ui.link(/pays/).last().click();
    const diffs = ui.page.getByRole('list', { name: 'Changes to the state' });
    await expectText(diffs.first(), 'Changed orders.7.status− Was "pending"+ Now "cancelled"');
    await expectText(diffs.last(), /Added refunds\[0\].*amount40/);
    await ui.link('Replay').click();
    await expectText(ui.panel('State'), /As it was at the start.*7statuspending/);
    await ui.page.getByRole('slider').press('End');
    await expectText(ui.panel('State'), /after 2 changes.*7statuscancelled/);
    await ui.expectAccessible();
    expect(await download(ui, ui.panel('State'))).toMatchObject({ ...CANCELLED.state, refunds: [{ amount: 40 }] });
  });

  if (mode === 'cluster') return;

  it('takes rules that read and change the state, with no code', async () => {
    const calls = [[cancel('7'), look('7'), cancel('8')]];
    const suiteId = await ui.push(suiteOf('Rules', [scenario('ruled', calls, [CANCELLED])], { state: STATE }));
    await ui.open(`/suites/${suiteId}/tests/scenarios/ruled`);
    const start = ui.panel('Starting state');
    await addField(ui, start, 'orders', '8', 'status');
    await ui.input('orders › 8 › status', start).fill('shipped');
    await addField(ui, start, 'refunds');
    await ui.pick(ui.button('Options for refunds', start), 'Deleted from the state');
    await ui.button('Add a field of the state', start).click();
    await ui.input('Field of the state').fill('sam@example.com');
    await ui.input('Field of the state').press('Enter');
    await ui.input('sam@example.com', start).fill('verified');

    const BY_ID = 'The one that the agent gives as id';
    const STATUS = "orders › (the agent's id) › status";
    await ui.choose('Add a response for a tool', 'cancel_order');
    await ui.button('Answers every call').click();
    await addField(ui, ui.group('When the state has'), 'orders', BY_ID, 'status');
    await ui.button('Leaves the state as it is').click();
    await addField(ui, ui.group('Sets these fields'), 'orders', BY_ID, 'status');
    await ui.input(STATUS, ui.group('Sets these fields')).fill('cancelled');
    await ui.button('Add response', ui.group('cancel_order')).click();
    await ui.group('response 2').getByText('An error').click();
    await ui.input('Error message').fill('Too late');
    await ui.choose('Add a response for a tool', 'get_order');
    await ui.pick(ui.button('Options for Response', ui.group('get_order')), 'Take it from the state…');
    await pickKeys(ui, 'orders', BY_ID, "All of orders › (the agent's id)");
    expect(await ui.input('Response', ui.group('get_order')).inputValue()).toBe(
      "From the state: orders › (the agent's id)",
    );
    await ui.expectAccessible();
    await saveScenario(ui);

    const { state, toolResponses } = (await ui.scenario(suiteId, 'ruled')).scenario;
    expect(state).toEqual({ orders: { 8: { status: 'shipped' } }, refunds: null, 'sam@example.com': 'verified' });
    const order = (status: string) => ({ orders: { '{{input.id}}': { status } } });
    expect(toolResponses).toEqual({
      cancel_order: [{ whenState: order('pending'), returns: {}, set: order('cancelled') }, { error: 'Too late' }],
      get_order: [{ returns: '{{state.orders[input.id]}}' }],
    });
    await ui.open(`/suites/${suiteId}/results/${await ui.run(suiteId)}`);
    await ui.link(/ruled/).last().click();
    await expectText(ui.group('Call to get_order'), 'statuscancelled');
    await expectText(ui.group('Call to cancel_order'), 'Too late');
  });

  it('saves a scenario without changing what was not edited', async () => {
    const odd = { 'a.b': { '': null }, empty: {}, list: [null, { deep: [] }], constructor: 1e21, text: ' 7\r\n' };
    const criteria = [
      { id: 'a', state: { ...odd, orders: { $not: { $contains: { 9: {} } } } } },
      { id: 'b', endsLike: [] },
      { id: 'c', anyOf: [{ endsLike: [{ tool: 'cancel_order', with: { id: '7', more: odd } }] }, { check: 'addsUp' }] },
    ];
    const sequence = [{ returns: 'No. {{state.orders.7.total}}' }, { returns: null, set: {} }];
    const toolResponses = { refund: [{ whenState: odd, set: odd, delay: '1ms', sequence, repeat: 'none' }] };
    const written = scenario('odd', [[]], criteria, { state: odd, toolResponses });
    const open = tools.map((tool) => ({ ...tool, parameters: { ...tool.parameters, additionalProperties: true } }));
    const world = { state: STATE, code: CODE };
    const suiteId = await ui.push(
      standIn.suite({ name: 'Odd', agent: { name: 'Odd', tools: open }, world, scenarios: [written] }),
    );
    const before = (await ui.scenario(suiteId, 'odd')).scenario;
    await ui.open(`/suites/${suiteId}/tests/scenarios/odd`);
    await ui.input('Who the customer is').fill('Sam');
    for (const input of await ui.page.locator('form :is(input, textarea):visible').all()) await input.focus();
    await saveScenario(ui);
    expect((await ui.scenario(suiteId, 'odd')).scenario).toEqual({ ...before, persona: 'Sam' });
  });

  it('keeps a check whose last call or field is removed', async () => {
    const criteria = [
      { id: 'calls', endsLike: [cancel('7')] },
      { ...CANCELLED, text: 'Is kind' },
    ];
    const suiteId = await ui.push(suiteOf('Emptied', [scenario('e', [[]], criteria)], { state: STATE, code: CODE }));
    await ui.open(`/suites/${suiteId}/tests/scenarios/e`);
    await ui.button('Remove call 1').click();
    await expectText(ui.group('criterion 1'), 'the state must not change');
    await ui.pick(ui.button('Options for orders › 7 › status'), 'Remove');
    await ui.button('Save scenario').click();
    await expectText(ui.page.getByRole('alert'), /Criterion 2, state/);
    await ui.button('Remove the check: Leaves the state with').click();
    await saveScenario(ui);
    expect((await ui.scenario(suiteId, 'e')).scenario.criteria![0]).toEqual({ id: 'calls', endsLike: [] });
  });

  it('shows a world to a reader, and offers no change', async () => {
    const suiteId = await ui.push(suiteOf('Read', [], { state: STATE, code: CODE }));
    const { key } = await body(ui.client.POST('/v1/keys', { body: { name: 'reader', role: 'read' } }));
    const { token } = await body(greenroom({ url: ui.url, key }).POST('/v1/sign-in-links'));
    await ui.page.goto(`${ui.url}/suites/${suiteId}/world#key=${token}`);
    await expectText(ui.panel('Starting state'), '7statuspending');
    expect(await ui.page.locator('form').getByRole('button').allTextContents()).toEqual(['Download', 'Download']);
    expect(await ui.input('JavaScript').isEditable()).toBe(false);
  });

  it('opens one part of a large state, and keeps the state when a file is refused', async () => {
    const suiteId = await ui.push(suiteOf('Large', []));
    const entries = Array.from({ length: 20_000 }, (_, id) => [id, { status: 'pending', note: 'x'.repeat(100) }]);
    const orders = Object.fromEntries(entries) as Record<string, object>;
    await ui.open(`/suites/${suiteId}/world`);
    const panel = ui.panel('Starting state');
    await upload(panel, 'db.json', `\uFEFF{ "card": 12345678901234567891, "orders": ${JSON.stringify(orders)} }`);
    await ui.button('orders', panel).click();
    await expectText(panel, '20 of 20,000');
    await ui.expectAccessible();
    await ui.input('Find by name').fill('19999');
    await ui.button('19999', panel).click();
    await ui.input('status', panel).fill('shipped');

    const refusals = [
      ['{ "orders": ', /bad.json is not JSON/],
      ['[]', /must hold named fields/],
      ['{ "id": 1, "id": 2 }', /names a field twice/],
      [Buffer.from('{"name":"Zoë"}', 'latin1'), /not UTF-8/],
      [JSON.stringify({ text: 'x'.repeat(2 ** 25) }), /at most 32 MiB/],
    ] as const;
    for (const [contents, reason] of refusals) {
      await upload(panel, 'bad.json', contents);
      await expectText(ui.dialog, reason);
      await ui.page.keyboard.press('Escape');
    }
    await saveWorld(ui);
    const state = { card: '12345678901234567891', orders: { ...orders, 19999: { ...orders[0], status: 'shipped' } } };
    expect(await worldOf(ui, suiteId)).toEqual({ state });
    expect(await download(ui, panel)).toEqual(state);
  });

  it("does not overwrite someone else's world unasked", async () => {
    const suiteId = await ui.push(suiteOf('Shared', [], { state: { owner: 'nobody' } }));
    await ui.open(`/suites/${suiteId}/world`);
    await ui.input('owner').fill('me');
    await ui.push(suiteOf('Shared', [], { state: { owner: 'them' } }));
    await ui.button('Save world').click();
    await expectText(ui.page.getByRole('alert'), 'changed this while you were editing');
    expect(await ui.input('owner').inputValue()).toBe('me');
    await ui.button('Discard mine and load theirs').click();
    expect(await ui.input('owner').inputValue()).toBe('them');
  });

  it("lends a suite's world to a playground chat", async () => {
    await ui.open(`/suites/${await ui.push(suiteOf('Lent', [], { state: STATE, code: CODE }))}`);
    await ui.link('Lent').click();
    await ui.link('Playground').click();
    await ui.choose('World', 'Lent');
    await ui.input('Your message').fill(JSON.stringify([cancel('8')]));
    await ui.button('Send').click();
    await expectText(ui.panel('Chat'), /From the world's code.*Changed orders.8.status/);
    await ui.expectAccessible();
  });

  it("keeps a sandbox's key out of sight, and says that the sandbox was used", async () => {
    const sandbox = await serveSandbox();
    const suiteId = await ui.push(
      suiteOf('Boxed', [scenario('boxed', [[cancel('7')]], [CANCELLED])], { state: STATE }),
    );
    await ui.open(`/suites/${suiteId}/world`);
    await ui.page.getByLabel('In your own sandbox').check();
    await expectText(ui.page.locator('form'), 'Saving removes the starting state.');
    await ui.input('Address').fill(sandbox.url);
    await ui.input('API key').fill('open-sesame-1234');
    await saveWorld(ui);
    expect(await ui.input('API key').inputValue()).toMatch(/^secret:/);
    await ui.input('Longest wait for a reply').fill('30s');
    await ui.expectAccessible();
    await saveWorld(ui);

    await ui.open(`/suites/${suiteId}/results/${await ui.run(suiteId)}`);
    await expectText(ui.panel('Summary'), `The sandbox at ${sandbox.url} answered the tools`);
    await ui.link(/boxed/).last().click();
    await expectText(ui.panel('Transcript'), /From the sandbox.*Changed orders.7.status/);
    await expectText(ui.page.getByRole('main'), `The sandbox at ${sandbox.url}`);
    expect(new Set(sandbox.requests.map(({ authorization }) => authorization))).toEqual(
      new Set(['Bearer open-sesame-1234']),
    );
    await sandbox.close();
  });
});
