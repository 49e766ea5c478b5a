import { expect, it } from '@jest/globals';
import { tool } from 'ai';
import { z } from 'zod';
import { aiSdkRoute, calls, says, toldIn } from '../agents/fixtures/ai-sdk-route.ts';
import { sendStream, useServers } from '../agents/fixtures/serving.ts';
import { expectText, useWorkspace } from './use-workspace.ts';

const ui = useWorkspace();
const serve = useServers();

const route = aiSdkRoute(() => ({
  tools: { buy: tool({ inputSchema: z.object({ what: z.string() }), needsApproval: true, execute: () => 'bought' }) },
  answer(prompt) {
    const { heard, results } = toldIn(prompt);
    return results.length ? says(`It is ${results[0]}.`) : calls('buy', { what: heard.at(-1) });
  },
}));

const card = { title: 'Red shoe', price: '49 €', buttons: [{ label: 'Buy', payload: 'shoe-7' }, 'Not now'] };

it('connects an AI SDK route, and shows its card, a press and a request for approval', async () => {
  const url = await serve((request, response, body) =>
    body.includes('shoe-7')
      ? route(request, response, body)
      : sendStream(response, `data: ${JSON.stringify({ type: 'data-card', data: card })}\n\ndata: [DONE]\n\n`),
  );
  await ui.open('/');
  await ui.link('Connect an agent').click();
  await ui.input('Name').fill('Shop');
  await ui.choose('Kind', 'Vercel AI SDK (useChat)');
  await ui.input('Address').fill(url);
  await ui.button('Save agent').click();
  await ui.button('Check the connection').click();
  await expectText(ui.panel('Connection'), 'The agent answered.');

  await ui.page.getByText('Playground', { exact: true }).click();
  for (const [message, answer] of [
    ['Shoes?', 'Red shoe'],
    ['Buy', 'Approve buy({"what":"shoe-7"})?'],
    ['Approve', 'It is bought.'],
  ]) {
    await ui.input('Your message').fill(message!);
    await ui.button('Send').click();
    await expectText(ui.panel('Chat'), answer!);
  }
  await expectText(ui.panel('Chat'), 'Pressed a button, which sent shoe-7');
  const buttons = ui.page.getByRole('list', { name: 'Buttons' }).getByRole('listitem');
  expect(await buttons.allInnerTexts()).toEqual(['Buy', 'Not now', 'Approve', 'Deny']);
  await ui.expectAccessible();
});
