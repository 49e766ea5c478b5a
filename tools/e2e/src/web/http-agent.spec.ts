import { expect, it } from '@jest/globals';
import { onMessage, serveSockets } from '@greenroom/testing';
import { saying, sendJson, useServers, useStarted } from '../agents/fixtures/serving.ts';
import { expectText, useWorkspace } from './use-workspace.ts';

const ui = useWorkspace();
const [keep, serve] = [useStarted(), useServers()];

async function startAgent(name: string, url: string) {
  await ui.open('/new-agent');
  await ui.input('Name').fill(name);
  await ui.choose('Kind', 'Any HTTP API');
  await ui.input('Address').fill(url);
  await ui.page.getByLabel('Run for real').check();
}

async function check() {
  await ui.expectAccessible();
  await ui.button('Save agent').click();
  await ui.button('Check the connection').click();
  await expectText(ui.panel('Connection'), 'The agent answered.');
}

const unfold = (label: string) => ui.page.getByText(label).click();

it('connects an agent on a WebSocket that lists its calls', async () => {
  const reply = JSON.stringify({ text: 'Hello', steps: [{ action: 'find_customer', input: {} }] });
  const { url } = await keep(serveSockets((socket) => onMessage(socket, () => socket.send(reply))));
  await startAgent('Socket', url);
  await ui.input('Silence that ends a turn').fill('200ms');
  await unfold('Where a reply holds each thing');
  await ui.input('Its messages').fill('text');
  await unfold('Tool calls that it ran');
  await ui.input('The calls').fill('steps');
  await ui.input("A call's name").fill('action');
  await check();
  await expectText(ui.panel('Connection'), 'Really run by the agent');
});

it('connects an agent that is polled', async () => {
  const paths: unknown[] = [];
  const url = await serve(({ method, url: path }, response) => {
    paths.push(path);
    sendJson(response, method === 'POST' ? { id: 7 } : saying('Hello'));
  });
  await startAgent('Polled', url);
  await unfold('What to send');
  await unfold('The shape of the history');
  await unfold('Polling for the reply');
  await ui.input('Address to ask').fill(`${url}/jobs/{{accepted.id}}`);
  await check();
  expect(paths).toEqual(['/', '/jobs/7']);
});
