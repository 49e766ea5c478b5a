import type { Response, ResponseOutputItem } from 'openai/resources/responses/responses';
import type { Agent } from '@greenroom/definitions';
import { isObject, type Json } from '@greenroom/json';
import { CallError, errorInBody, excerpt, type ChatClient, type ModelApi } from '@greenroom/models';
import { agentFault, type Exchange, type Reply } from './connector.ts';
import { callOf, functionOf, OPENING, systemPrompt, toolResult, type Speaker } from './model-input.ts';
import { say } from './acts.ts';
import { cutStream, eventsIn, isEventStream, parseJson } from './service/bodies.ts';

type Settings = Pick<Agent, 'model' | 'stream' | 'parameters' | 'toolsMocked'>;

const LAST_EVENTS = new Set<Json | undefined>([
  'response.completed',
  'response.incomplete',
  'response.failed',
  'error',
]);

const ranForReal = (type: string) =>
  `The agent used a tool that Greenroom cannot mock (${type.slice(0, 100)}). Remove it, or set \`toolsMocked: false\`.`;

/** The whole history goes with each request, every output item unchanged, so a request can be repeated. */
function inputOf({ history }: Exchange): Json[] {
  return history.flatMap(({ type, data }): Json | Json[] => {
    if (type === 'CustomerSpoke') return { role: 'user', content: data.text };
    if (type === 'AgentReplied') return data.native?.output ?? [];
    if (type !== 'ToolAnswered') return [];
    return { type: 'function_call_output', call_id: data.call.id, output: toolResult(data.call) };
  });
}

/** A stream's last event holds the whole response. */
function lastOf(stream: string): Json | undefined {
  const events = eventsIn(stream).map(({ data }) => parseJson(data));
  const last = events.filter(isObject).findLast(({ type }) => LAST_EVENTS.has(type));
  if (!last) throw cutStream();
  return last.response ?? { error: last.error ?? last };
}

function isWellFormed(item: Json): boolean {
  if (!isObject(item) || typeof item.type !== 'string') return false;
  if (item.type === 'message') return Array.isArray(item.content) && item.content.every(isObject);
  return item.type !== 'function_call' || [item.call_id, item.name, item.arguments].every((v) => typeof v === 'string');
}

function textOf(item: ResponseOutputItem): string {
  if (item.type !== 'message') return '';
  return item.content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('');
}

const RESPONSES: ModelApi<Partial<Response>, { output: ResponseOutputItem[]; text: string; finishReason?: string }> = {
  path: '/responses',
  parse(answer) {
    const response = isEventStream(answer) ? lastOf(answer.text) : parseJson(answer.text);
    return isObject(response) ? response : {};
  },
  receiptOf: ({ id, model, usage }) => ({
    id,
    model,
    tokens: { input: usage?.input_tokens, output: usage?.output_tokens, total: usage?.total_tokens },
  }),
  answerOf({ error, status, output: sent }, answer, redactor) {
    if (error || status === 'failed') throw errorInBody(error ?? 'The response failed.', redactor);
    if (!Array.isArray(sent) || !(sent as unknown as Json[]).every(isWellFormed))
      throw new CallError(
        'misbehaviour',
        `The answer has no readable \`output\`: "${excerpt(answer.text, redactor)}".`,
      );
    const output = redactor.json(sent);
    return { output, text: output.map(textOf).join(''), finishReason: status };
  },
};

/** The conversation as a trace shows it. Calls, results and reasoning are items with no role. */
const messagesIn = (input: Json[], instructions?: string) => [
  ...(instructions ? [{ role: 'system', content: instructions }] : []),
  ...input
    .filter(isObject)
    .map((item) =>
      typeof item.role === 'string'
        ? { role: item.role, content: item.content }
        : { role: item.type === 'function_call_output' ? 'tool' : 'assistant', content: item.output ?? item.arguments },
    ),
];

export async function responsesReply(
  client: ChatClient,
  { model, stream, parameters, toolsMocked }: Settings,
  speaker: Speaker,
  exchange: Exchange,
): Promise<Reply> {
  // Unlike chat, this API is strict by default, and would then make every input required.
  const tools = speaker.tools?.map((tool) => ({ type: 'function', ...functionOf(tool), strict: false }));
  const instructions = systemPrompt(speaker.instructions, exchange.context) || undefined;
  const input = [...(speaker.speaksFirst ? [{ role: 'user', content: OPENING }] : []), ...inputOf(exchange)];
  const request = { tools, stream, ...parameters, model, instructions, input };
  const messages = messagesIn(input, instructions);
  const { output, durationMs } = await client.connection.post(RESPONSES, request, messages, callOf(exchange));

  const own = output.find(({ type }) => type !== 'function_call' && type.endsWith('_call'));
  // A stored prompt or a proxy can add tools that the request does not name.
  if (own && toolsMocked !== false) throw agentFault('misbehaviour', ranForReal(own.type));
  const calls = output.flatMap((item) =>
    item.type === 'function_call' ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
  );
  const acts = output.map(textOf).filter(Boolean).map(say);
  return { acts, calls, native: { output: output as unknown as Json }, durationMs };
}
