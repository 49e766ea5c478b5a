import { describe, expect, it } from '@jest/globals';
import { body } from '@greenroom/sdk';
import { STAND_IN_AGENT_TEXT, useStandIn } from '@greenroom/testing';
import { saying, scripted, sendJson, suiteOf, useServers } from '../agents/fixtures/serving.ts';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();
const serve = useServers();

describe('starting out', () => {
  it('connects an agent, and writes a first scenario with its own criterion', async () => {
    await ui.open('/');
    await expectText(ui.panel('Agents'), 'Start here');
    expect(ui.page.url()).not.toContain('key=');
    await ui.expectAccessible();

    await ui.link('Connect an agent').click();
    await ui.input('Name').fill('Helpdesk');
    await ui.input('API address').fill('not an address');
    await ui.input('Model').fill('agent');
    await ui.button('Save agent').click();
    await ui.input('API address').and(ui.page.locator('[aria-invalid=true]')).waitFor();
    expect(await ui.input('Name').inputValue()).toBe('Helpdesk');
    await ui.expectAccessible();

    await ui.input('API address').fill(standIn.model('agent').baseUrl);
    await ui.button('Save agent').click();
    await ui.button('Check the connection').click();
    await expectText(ui.panel('Connection'), 'The agent answered.');
    await ui.button('Publish the draft').click();
    await ui.button('Publish').click();
    await expectText(ui.panel('Versions'), 'Version 1');
    await ui.expectAccessible();

    await ui.button('New suite').click();
    await ui.input('Name', ui.dialog).fill('First suite');
    await ui.button('Create suite').click();
    await ui.link('New scenario').click();
    await ui.input('Name').fill('Late parcel');
    await ui.input('What they want').fill('Learn where the parcel is.');
    await ui.button('Add fact').click();
    await ui.input('Name of the new fact').fill('__proto__');
    await ui.page.keyboard.press('Enter');
    await ui.input('__proto__').fill('1042');
    await ui.button('Add criterion').click();
    await ui.input('What the judge looks for').fill('The agent names a day');
    await ui.expectAccessible();
    await ui.button('Save scenario').click();

    await ui.button('Late parcel').click();
    await expectText(ui.page.getByRole('table'), 'The agent names a day');
    await ui.expectAccessible();
    const [suite] = (await body(ui.client.GET('/v1/suites', { params: { query: { search: 'First' } } }))).items;
    const { scenario } = await ui.scenario(suite!.id, 'late-parcel');
    expect(Object.entries(scenario.facts!)).toEqual([['__proto__', '1042']]);
    expect(scenario.criteria).toMatchObject([{ text: 'The agent names a day' }]);
  });

  it('names a gap in a playground chat', async () => {
    const url = await serve((_, response) => sendJson(response, { ...saying('Hi'), note: 'Take a voucher' }));
    const suiteId = await ui.push(
      suiteOf('Noted', { name: 'Noter', type: 'http', url, toolsMocked: false }, scripted('s', ['Hi'])),
    );
    await ui.open(`/suites/${suiteId}`);
    await ui.link('Noter').click();
    await ui.link('Playground').click();
    await ui.input('Your message').fill('Hello');
    await ui.button('Send').click();
    await expectText(ui.panel('Chat'), /Part of a reply was not read.*note/);
  });

  it('saves a playground chat as a scenario', async () => {
    const suiteId = await ui.push(standIn.suite({ name: 'Chatted', agent: { name: 'Chatty' } }));
    await ui.open(`/suites/${suiteId}`);
    await ui.link('Chatty').click();
    await ui.link('Playground').click();
    await ui.input('Your message').fill('Where is my parcel?');
    await ui.button('Send').click();
    await expectText(ui.panel('Chat'), STAND_IN_AGENT_TEXT);
    await ui.page.reload();
    await expectText(ui.panel('Chat'), STAND_IN_AGENT_TEXT);
    await ui.expectAccessible();

    await ui.pick(ui.button('Save as a scenario'), 'Chatted');
    expect(await ui.input('Message 1').inputValue()).toBe('Where is my parcel?');
    await ui.input('Name').fill('From a chat');
    await ui.button('Save scenario').click();
    await expectText(ui.page.getByRole('table'), /From a chat.*Needs a required criterion/);
  });
});

describe('the Tests tab', () => {
  it('groups a selection, and renames the whole group whatever the search shows', async () => {
    const scenarios = [{ name: 'Red' }, { name: 'Blue' }, { name: 'Other', group: 'Taken' }].map((named) => ({
      ...named,
      script: ['Hi'],
      criteria: [{ says: 'looked' }],
    }));
    const suiteId = await ui.push(standIn.suite({ name: 'Grouped', scenarios }));
    await ui.open(`/suites/${suiteId}/tests`);
    await ui.input('Select Red').check();
    await ui.input('Select Blue').check();
    await ui.button('Group').click();
    await ui.input('Group', ui.dialog).fill('Colours');
    await ui.button('Move to group').click();
    await ui.page.getByText('By group').click();
    await ui.input('Search scenarios').fill('Red');
    await ui.button('Other').waitFor({ state: 'detached' });
    await ui.expectAccessible();

    await ui.button('Rename').click();
    await ui.input('New name').fill('Taken');
    await ui.button('Rename', ui.dialog).click();
    await expectText(ui.dialog.getByRole('alert'), 'Taken');
    await ui.expectAccessible();
    await ui.input('New name').fill('Shades');
    await ui.button('Rename', ui.dialog).click();
    await expectText(ui.page.getByRole('rowheader'), /Shades.*2 scenarios/);
    expect((await ui.scenario(suiteId, 'blue')).scenario.group).toBe('Shades');
  });

  it("shares a scenario's own criterion, and asks for its checks to be confirmed when it is reworded", async () => {
    const criteria = [{ id: 'helps', text: 'The agent helps', says: 'looked' }];
    const scenarios = [
      { name: 'One', script: ['Hi'], criteria },
      { name: 'Two', script: ['Hi'] },
    ];
    const suiteId = await ui.push(standIn.suite({ name: 'Library', scenarios }));
    await ui.open(`/suites/${suiteId}/tests/criteria`);
    await expectText(ui.panel("Scenarios' own criteria"), 'In “One”');
    await ui.button('Edit').click();
    await ui.input('What the judge looks for').fill('The agent looks into it');
    await ui.input('All scenarios').check();
    await ui.button('Save criterion').click();
    await ui.dialog.getByRole('alert').waitFor();
    await ui.expectAccessible();
    await ui.input('The checks still fit the new wording').check();
    await ui.button('Save criterion').click();
    await expectText(ui.panel('Shared criteria'), /The agent looks into it.*All 2 scenarios/);
  });
});
