import { it } from '@jest/globals';
import { exportSpans, TurnSpans } from '@greenroom/testing';
import { saying, sendJson, useServers, type Told } from '../agents/fixtures/serving.ts';
import { expectText, useWorkspace } from './use-workspace.ts';

const ui = useWorkspace();
const serve = useServers();

it("sets up an agent's traces, says what is missing, and shows the steps that they give", async () => {
  let key: string | undefined;
  const url = await serve(async ({ headers }, response, body) => {
    const spans = new TurnSpans(String(headers.traceparent));
    const batch = [...spans.loop({ name: 'get_order', input: { id: '7' } }), ...spans.outer];
    await exportSpans((JSON.parse(body) as Told).tools.url, batch, key);
    sendJson(response, saying('It has shipped.'));
  });
  await ui.open('/');
  await ui.link('Connect an agent').click();
  await ui.input('Name').fill('Shop');
  await ui.choose('Kind', 'Any HTTP API');
  await ui.input('Address').fill(url);
  await ui.page.getByLabel(/^Run for real/).check();
  await ui.page.getByLabel('Read its OpenTelemetry traces').check();
  await ui.input('Longest wait for traces').fill('2s');
  await ui.button('Save agent').click();
  await ui.button('Check the connection').click();
  await expectText(ui.panel('Connection'), 'refused a batch of spans with HTTP 401');

  key = ui.installation.key;
  await ui.button('Check the connection').click();
  await expectText(ui.panel('Connection'), 'The agent answered, and its traces arrive.');
  await expectText(ui.panel('Connection'), 'From its trace');
  await ui.expectAccessible();
});
