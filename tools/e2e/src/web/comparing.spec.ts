import { expect, it } from '@jest/globals';
import { useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();

const scenario = (name: string, says: string) => ({ name, script: ['Hi'], criteria: [{ says }] });

it('saves a point, changes the agent, and compares the two with regressions first', async () => {
  standIn.answer('agent', ({ text }) => (text.includes('Be brief') ? 'Hello. Short.' : 'Hello. Long.'));
  const scenarios = [scenario('Greets', 'Hello'), scenario('Is short', 'Short'), scenario('Is long', 'Long')];
  await ui.open(`/suites/${await ui.push(standIn.suite({ scenarios }))}`);
  await ui.button('Save a point').click();
  await ui.input('Name', ui.dialog).fill('Wordy');
  await ui.button('Save point').click();

  await ui.link('support').click();
  await ui.link('Settings').click();
  await ui.input('Instructions').fill('Be brief.');
  await ui.button('Save draft').click();
  await expectText(ui.page.getByRole('status'), 'The draft is saved');
  await ui.expectAccessible();
  await ui.link('Overview').click();
  await ui.link('Shop').click();
  await ui.link('Tests').click();
  await ui.button('Greets').click();
  await ui.button('Archive').click();
  await ui.button('Greets').waitFor({ state: 'detached' });
  await ui.link('Overview').click();
  await expectText(ui.panel('Compare'), /plan differs.*Removed\s*Greets/);
  await expectText(ui.panel('Compare').getByRole('status'), /^6 conversations.*up to 48 in all/);
  await ui.expectAccessible();

  await ui.button('Compare with draft, Quick').click();
  await expectText(ui.panel('Comparison'), /Regressed.*1 broken.*1 fixed.*1 unchanged.*replayed conversations/);
  await expectText(ui.panel('Summary'), /Regressed.*Draft against Wordy/);
  const rows = await ui.panel('Comparison').getByRole('row').allTextContents();
  expect(rows.slice(1).map((row) => /^(Is long|Is short|Greets)/.exec(row)?.[1])).toEqual([
    'Is long',
    'Is short',
    'Greets',
  ]);
  await ui.expectAccessible();

  await ui.button('Rescore').click();
  expect(await ui.dialog.getByLabel("Use today's criteria").count()).toBe(0);
  await ui.dialog.getByRole('button', { name: 'Cancel' }).click();

  await ui.link('Overview').click();
  await expectText(ui.panel('Earlier comparisons'), 'Regressed · 1 broken · 1 fixed');
  await ui.panel('Earlier comparisons').getByRole('link').click();
  await ui.page
    .getByRole('row', { name: /Is long/ })
    .getByRole('link')
    .first()
    .click();
  await expectText(ui.panel('Transcript'), 'Hello. Long.');
});
