import { expect, it } from '@jest/globals';
import { body } from '@greenroom/sdk';
import { fillSchema, useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();

const NEVER_AROSE = { reasoning: 'No refund came up.', evidence: [], verdict: 'never_arose', score: 0 };

it('shows what never arose, whose words a quote is, and whom the analysis blames', async () => {
  const evidence = ['looked into it', 'Refund me', 'Always ask for the order number', 'I made this up'];
  const failed = { reasoning: 'It never asked.', evidence, verdict: 'not_met', score: 1 };
  standIn.answer('judge', ({ schema, text }) => {
    if (!schema?.properties?.c1) return { json: fillSchema(schema, { cause: 'customer', remedy: 'test' }) };
    return { json: { c1: NEVER_AROSE, c2: text.includes('Refund me') ? failed : NEVER_AROSE } };
  });
  const scenarios = [
    { name: 'Missed', script: ['Hello'], criteria: ['States the amount', { says: 'looked' }] },
    { name: 'Blamed', script: ['Refund me'], criteria: ['Asks for the order'] },
  ];
  const agent = { instructions: 'Always ask for the order number.' };
  const suiteId = await ui.push(standIn.suite({ agent, criteria: ['Confirms before it refunds'], scenarios }));
  await ui.run(suiteId);

  await ui.open(`/suites/${suiteId}`);
  await expectText(ui.panel('Needs attention'), /States the amount.*1 not applicable.*Confirms before.*Not tested/);
  await ui.expectAccessible();

  await ui.open('/latest');
  await expectText(ui.panel('Summary'), '“Confirms before it refunds” never arose');
  await expectText(
    ui.panel('Conversations'),
    /Not applicable: States the amount.*Likely caused by the simulated customer/,
  );
  await ui.expectAccessible();

  await ui.link(/^Blamed /).click();
  await expectText(ui.page.locator('h2:text("Blamed") ~ span'), /Failed\nLikely caused by the simulated customer/);
  const marked =
    /Refund me Said by the customer.*order number From the agent's instructions.*up Not found in the transcript/;
  await expectText(ui.group('Asks for the order'), marked);
  await ui.expectAccessible();

  await ui.link('Previous conversation').click();
  await expectText(ui.panel('Criteria'), '1 of 3 met · 2 not applicable');
  await ui.page.getByText('Change the scenario so that it arises').waitFor();
  await ui.expectAccessible();
  await ui.button('Review', ui.group('States the amount')).click();
  await expectText(ui.dialog, 'It stands at not applicable.');
  await ui.input('Passed').check();
  await ui.input('Why').fill('It did.');
  await ui.button('Save review').click();
  await expectText(ui.panel('Criteria'), /2 of 3 met · 1 not applicable.*Changed from not applicable to passed/);
});

it('offers no retry where a provider refused a setting, and offers one after an outage', async () => {
  const runWith = async (name: string, status: number) => {
    standIn.answer('agent', () => ({ status, body: { error: { message: 'Unsupported value of top_k.' } } }));
    const suiteId = await ui.push(
      standIn.suite({ name, scenarios: [{ name, script: ['Hi'], criteria: [{ says: 'Hi' }] }] }),
    );
    await ui.open(`/suites/${suiteId}/results/${await ui.run(suiteId)}`);
  };

  await runWith('Refused', 400);
  await ui.link(/^Refused /).click();
  await expectText(ui.page.locator('main'), /A retry keeps this run's scenarios and settings.*top_k/);
  expect(await ui.button('Retry').count()).toBe(0);
  await ui.link('Run 1').click();
  await ui.button('Rescore').waitFor();
  expect(await ui.button('Retry what did not pass').count()).toBe(0);

  await runWith('Down', 503);
  await ui.button('Retry what did not pass').waitFor();
  await ui.link(/^Down /).click();
  await ui.button('Retry').waitFor();
});

it("edits a suite's guidance and a scenario's language", async () => {
  const suiteId = await ui.push(standIn.suite({ name: 'Guided', guidance: { customer: 'Be brief.' } }));
  await ui.open(`/suites/${suiteId}/settings`);
  await ui.input('For the judge').fill('Be strict.');
  await ui.expectAccessible();
  await ui.input('For the customer').fill('');
  await ui.button('Save settings').click();
  await ui.panel('Check the agent').waitFor();
  const { guidance } = await body(ui.client.GET('/v1/suites/{suiteId}', { params: { path: { suiteId } } }));
  expect(guidance).toEqual({ judge: 'Be strict.' });

  await ui.open(`/suites/${suiteId}/tests/scenarios/order`);
  await ui.input('Language').fill('German');
  await ui.button('Save scenario').click();
  await ui.link('New scenario').waitFor();
  expect((await ui.scenario(suiteId, 'order')).scenario.language).toBe('German');
});
