import { expect, it } from '@jest/globals';
import { useStandIn } from '@greenroom/testing';
import { expectText, useWorkspace } from './use-workspace.ts';

const standIn = useStandIn();
const ui = useWorkspace();

const file = (name: string, value: unknown) => ({
  name,
  mimeType: 'application/json',
  buffer: Buffer.from(JSON.stringify(value)),
});
const upload = (label: string, ...files: ReturnType<typeof file>[]) => ui.input(label).setInputFiles(files);

const chat = (id: string, reply: unknown) => ({
  id,
  messages: [
    { role: 'user', content: 'My shoes are late.' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 't', name: 'get_order', input: { id: 7 } }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't', content: '{"late":true}' }] },
    { role: 'assistant', content: reply },
  ],
});
const LOG = file('chats.json', [
  chat('sound', 'Sorry.'),
  chat('guilty', 'Have a voucher.'),
  chat('unread', [{ type: 'card' }]),
]);

it('imports logs as a new suite, and then tools for its agent', async () => {
  const existing = await ui.push(standIn.suite({ name: 'chats' }));
  await ui.open('/');
  await ui.link('Import').click();
  await upload('What to import, to upload', LOG);
  await ui.input('Criteria for every scenario').fill('The agent apologises');
  await ui.button('Read the files').click();
  await expectText(ui.panel('Result'), /3 scenarios · 1 tool[^]*“card”/);
  await ui.expectAccessible();
  await ui.button('Create suite').click();
  await ui.button('guilty: My shoes are late.').waitFor();
  expect(ui.page.url()).not.toContain(`/suites/${existing}/`);

  await ui.link('my-agent').click();
  await ui.page.getByRole('navigation', { name: 'Agent' }).getByRole('link', { name: 'Settings' }).click();
  await upload(
    'Files of tools',
    file('api.json', { openapi: '3.1.0', paths: { '/refunds': { post: { operationId: 'refund' } } } }),
  );
  await expectText(ui.panel('Tools'), /get_order[^]*refund[^]*Read 1 tool/);
});

it("grades logs by a suite's shared criteria", async () => {
  const suiteId = await ui.push(
    standIn.suite({ name: 'Shop', criteria: [{ neverSays: 'voucher' }, { text: 'Is kind' }, { finishes: true }] }),
  );
  await ui.open(`/suites/${suiteId}`);
  await ui.link('Grade logs').click();
  await upload('Logs, to upload', LOG);
  await ui.button('Read the logs').click();
  await ui.button('Grade 3 conversations').click();
  await expectText(ui.panel('Grades'), '1 passed, 1 failed, 1 unresolved, of 3');
  await ui.button('guilty').click();
  await expectText(ui.group('Conversation guilty').getByRole('list', { name: 'Steps' }), /get_order[^]*Have a voucher/);
  await ui.expectAccessible();
});
