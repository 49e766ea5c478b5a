// A shoe shop's support agent behind an OpenAI-compatible endpoint. It follows rules, so it needs no model.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { nextStep, VERSIONS } from './supervisor.ts';

interface ChatRequest {
  model: string;
  messages: { role: string; content: string }[];
}

function complete({ model, messages }: ChatRequest): object {
  const version = VERSIONS.get(model);
  if (!version) throw new Error(`The model must be one of ${[...VERSIONS.keys()].join(', ')}.`);
  const step = nextStep(
    version,
    messages.filter(({ role }) => role === 'user' || role === 'tool'),
  );
  const id = randomUUID();
  const choice =
    'say' in step
      ? { message: { role: 'assistant', content: step.say }, finish_reason: 'stop' }
      : {
          message: {
            role: 'assistant',
            content: null,
            tool_calls: [
              { id, type: 'function', function: { name: step.call, arguments: JSON.stringify(step.input) } },
            ],
          },
          finish_reason: 'tool_calls',
        };
  const created = Math.floor(Date.now() / 1000);
  return { id, object: 'chat.completion', created, model, choices: [{ index: 0, ...choice }] };
}

const server = createServer((request, response) => {
  const answer = (status: number, body: object) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  json(request)
    .then((body) => answer(200, complete(body as ChatRequest)))
    .catch((error: Error) => answer(400, { error: { message: error.message } }));
});

server.listen(Number(process.env.PORT ?? 7401), '127.0.0.1', () => {
  console.log(`The support agent is listening on http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
});
