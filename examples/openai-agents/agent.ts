// An agent built on the OpenAI Agents SDK, with handoffs. The lines that use `kit` make it testable.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { Agent, handoff, MemorySession, run, setOpenAIAPI, setTracingDisabled, tool } from '@openai/agents';
import { z } from 'zod';
import { AgentKit } from '@greenroom/agent-kit';

setTracingDisabled(true);
setOpenAIAPI('chat_completions');

const { AGENT_MODEL: model = 'gpt-4.1-mini', SHOP_API = 'http://127.0.0.1:7410', PORT = '7402' } = process.env;
const kit = new AgentKit({ url: process.env.GREENROOM_URL });

const shopTool = (name: string, description: string) =>
  tool({
    name,
    description,
    parameters: z.object({ orderId: z.string() }),
    execute: kit.tool(name, async (input: { orderId: string }) => {
      const response = await fetch(`${SHOP_API}/${name}`, { method: 'POST', body: JSON.stringify(input) });
      return response.text();
    }),
  });

const getOrder = shopTool('get_order', 'Look up an order');
const specialists = [
  new Agent({ name: 'orders', model, instructions: 'Tell the customer where their order is.', tools: [getOrder] }),
  new Agent({
    name: 'refunds',
    model,
    instructions: 'Look the order up, and refund it if it was delivered.',
    tools: [getOrder, shopTool('issue_refund', 'Refund an order')],
  }),
];

const triage = new Agent({
  name: 'triage',
  model,
  instructions: 'You work for a shoe shop. Hand each request to the right specialist.',
  handoffs: specialists.map((agent) => handoff(agent, { onHandoff: () => kit.report({ specialist: agent.name }) })),
});

const sessions = new Map<string, MemorySession>();

async function answer({ sessionId, message, tools }: { sessionId: string; message: string; tools?: unknown }) {
  const session = sessions.get(sessionId) ?? new MemorySession();
  sessions.set(sessionId, session);
  const { finalOutput } = await kit.turn(tools, () => run(triage, message, { session }));
  return { messages: [{ text: finalOutput }] };
}

createServer((request, response) => {
  json(request)
    .then((body) => answer(body as Parameters<typeof answer>[0]))
    .then((reply) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply)))
    .catch((error: Error) => response.writeHead(500).end(error.message));
}).listen(Number(PORT), '127.0.0.1', () => console.log(`The agent is listening on http://127.0.0.1:${PORT}`));
