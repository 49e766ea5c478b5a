import { describe, expect, it } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();

const getOrder = {
  name: 'get_order',
  parameters: { type: 'object', properties: { orderId: { type: 'string' } } },
  outcomes: [
    {
      name: 'found',
      schema: {
        type: 'object',
        properties: { id: { type: 'string' }, status: { enum: ['shipped', 'delivered'] }, total: { type: 'number' } },
      },
      examples: [{ name: 'A shipped order', input: { orderId: '7' }, returns: { status: 'shipped', total: 20 } }],
    },
  ],
};

const check = { id: 'shipped', called: 'get_order', returns: { status: 'shipped' } };
const rule = { when: { orderId: '1042' }, outcome: 'found', returns: { status: 'shipped' } };

async function openEditor(name: string, { isShared = false, agent = {} } = {}) {
  const scenario = {
    name: 'Track',
    script: ['Hi'],
    toolResponses: { get_order: [rule] },
    criteria: isShared ? [] : [check],
  };
  const criteria = isShared ? [check] : [];
  const suiteId = await ui.push(
    standIn.suite({ name, agent: { name, tools: [getOrder], ...agent }, criteria, scenarios: [scenario] }),
  );
  await ui.open(`/suites/${suiteId}/tests/scenarios/track`);
  await ui.input('Name').waitFor();
  return suiteId;
}

async function save() {
  await ui.button('Save scenario').click();
  await ui.link('New scenario').waitFor();
}

describe('the scenario editor', () => {
  it('writes a policy without JSON', async () => {
    const suiteId = await openEditor('Policy', { agent: { tools: [getOrder, { name: 'refund' }] } });
    const addCheck = (name: string, within: Locator) => ui.pick(ui.button('Add check', within).last(), name);
    await ui.button('Add criterion').click();
    const policy = ui.group('criterion 2');
    await addCheck('Calls only', policy);
    await addCheck('Only in one turn', policy);
    await addCheck('Only until the agent', policy);
    await ui.button('Save scenario').click();
    const condition = ui.group('Only until the agent', policy);
    await expectText(condition, /states nothing/);
    await addCheck('Any of', condition);
    await addCheck('Calls', ui.group('alternative 1'));
    await ui.choose('Calls', 'get_order', ui.group('alternative 1'));
    await addCheck('Handoff', ui.group('alternative 2'));
    await ui.expectAccessible();
    await save();
    expect((await ui.scenario(suiteId, 'track')).scenario.criteria![1]).toEqual({
      id: 'only-calls',
      onlyCalls: [],
      until: { anyOf: [{ called: 'get_order' }, { handoff: true }] },
      turn: 'first',
    });
  });

  it.each([
    ['its own', false],
    ['a shared', true],
  ])('customises a typed response, and resolves its conflict with %s check', async (name, isShared) => {
    const suiteId = await openEditor(name, { isShared });
    const response = ui.group('Response');
    await ui.pick(ui.button('Copy an example'), 'A shipped order');
    expect(await ui.input('total', response).inputValue()).toBe('20');
    await ui.input('total', response).fill('89.5');
    await ui.pick(ui.button('Options for id', response), 'orderId');
    await ui.choose('status', 'delivered', response);
    await ui.button('Save scenario').click();
    await expectText(ui.group('get_order'), /to return status "shipped", but .* gives status "delivered"/);
    await ui.expectAccessible();

    await ui.button('Make “shipped” expect this response').click();
    await save();
    const { scenario, sharedCriteria } = await ui.scenario(suiteId, 'track');
    const returns = { id: '{{input.orderId}}', status: 'delivered', total: 89.5 };
    expect(scenario.toolResponses).toEqual({ get_order: [{ ...rule, returns }] });
    expect(isShared ? sharedCriteria : scenario.criteria).toEqual([{ ...check, returns: { status: 'delivered' } }]);
  });

  it('turns values into matchers, and shows them again', async () => {
    const suiteId = await openEditor('Matchers');
    const [expected, when] = [ui.group('Expected response'), ui.group('When the inputs are')];
    await ui.pick(ui.button('Options for orderId', when), 'Matching');
    await ui.input('Matching', when).fill('^10');
    await ui.pick(ui.button('Options for status', expected), 'Not');
    await ui.choose('Exactly', 'delivered', expected);
    await ui.expectAccessible();
    await save();
    const { scenario } = await ui.scenario(suiteId, 'track');
    expect(scenario.toolResponses).toEqual({ get_order: [{ ...rule, when: { orderId: { $regex: '^10' } } }] });
    expect(scenario.criteria).toEqual([{ ...check, returns: { status: { $not: { $eq: 'delivered' } } } }]);

    await ui.open(`/suites/${suiteId}/tests/scenarios/track`);
    expect(await ui.input('Matching', when).inputValue()).toBe('^10');
  });

  it('turns a response into a sequence, and keeps its condition', async () => {
    const suiteId = await openEditor('Sequence');
    await ui.button('Answer the next call differently').click();
    await ui.group('step 1').getByText('An error').click();
    await ui.input('Error message').fill('Try later');
    await save();
    const { when, ...second } = rule;
    expect((await ui.scenario(suiteId, 'track')).scenario.toolResponses).toEqual({
      get_order: [{ when, sequence: [{ error: 'Try later' }, second] }],
    });
  });

  it("offers only the chosen specialist's tools, and discards a new criterion on Cancel", async () => {
    const specialists = [
      { name: 'orders', tools: ['get_order'] },
      { name: 'billing', tools: ['refund'] },
    ];
    const agent = { type: 'hosted', tools: [getOrder, { name: 'refund' }], specialists };
    const suiteId = await openEditor('Specialists', { agent });
    await ui.button('Add criterion').click();
    const criterion = ui.group('criterion 2');
    await ui.pick(ui.button('Add check', criterion), 'Routes to');
    await ui.choose('Routes to', 'billing', criterion);
    await ui.pick(ui.button('Add check', criterion), 'Calls');
    await ui.input('Calls', criterion).click();
    await expectText(ui.page.getByRole('option'), 'refund');
    expect(await ui.page.getByRole('option').allTextContents()).not.toContain('get_order');

    await ui.page.keyboard.press('Escape');
    await ui.button('Cancel').click();
    await ui.link('New scenario').waitFor();
    expect((await ui.scenario(suiteId, 'track')).scenario.criteria).toEqual([check]);
  });

  it("explains that someone else's edit came first, and loses no typing", async () => {
    const suiteId = await openEditor('Overtaken');
    await ui.input('Who the customer is').fill('Mine');
    const { scenario, revision } = await ui.scenario(suiteId, 'track');
    await ui.client.PUT('/v1/suites/{suiteId}/scenarios/{scenarioId}', {
      params: { path: { suiteId, scenarioId: 'track' } },
      body: { scenario: { ...scenario, persona: 'Theirs' }, revision },
    });
    await ui.button('Save scenario').click();
    await expectText(ui.page.getByRole('alert'), 'changed this while you were editing');
    expect((await ui.scenario(suiteId, 'track')).scenario.persona).toBe('Theirs');

    await ui.button('Keep mine').click();
    await save();
    expect((await ui.scenario(suiteId, 'track')).scenario.persona).toBe('Mine');
  });
});
