import { expect, it } from '@jest/globals';
import { useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();

it('shows and keeps an opening history and relative dates', async () => {
  const history = [{ customer: 'My shoes came on {{today-31d}}.' }, { agent: 'How do they fit?' }];
  const scenario = { name: 'Late', history, script: ['Badly, since {{today-2d}}.'], criteria: [{ says: 'looked' }] };
  const suiteId = await ui.push(standIn.suite({ scenarios: [scenario] }));
  await ui.open(`/suites/${suiteId}/tests/scenarios/late`);
  expect(await ui.input('Words 1').inputValue()).toBe(history[0]!.customer);
  await ui.button('Add earlier message').click();
  await ui.input('Words 3').fill('One moment.');
  await ui.button('Save scenario').click();
  await expectText(ui.panel('Situation'), "End the history with the agent's message");
  await ui.page.getByLabel('Speaker 3').selectOption('Agent');
  await ui.expectAccessible();
  await ui.button('Save scenario').click();
  await ui.link('New scenario').waitFor();
  expect((await ui.scenario(suiteId, 'late')).scenario).toMatchObject({
    ...scenario,
    history: [...history, { agent: 'One moment.' }],
  });

  await ui.open(`/suites/${suiteId}/results/${await ui.run(suiteId)}?conversation=1`);
  await expectText(ui.page.getByRole('list', { name: 'Opening history' }), /came on \d{4}-\d\d-\d\d.*One moment/);
  await expectText(ui.page.getByRole('list', { name: 'Steps' }), /^CustomerTurn 1Badly, since \d{4}-/);
  await ui.expectAccessible();
});
