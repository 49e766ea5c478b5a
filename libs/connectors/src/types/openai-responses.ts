import type { Response, ResponseOutputItem } from 'openai/resources/responses/responses';
import { isObject, type Json } from '@greenroom/documents';
import { apiUrl, excerpt, MAX_STREAM_BYTES, Setback, type Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import type { Connect, Exchange } from '../connector.ts';
import { agentFault } from '../faults.ts';
import { OPENING, systemPrompt, toolResult } from '../model-input.ts';
import { say } from '../reports.ts';
import { cutStream, eventsIn, isEventStream, parseJson } from '../service/bodies.ts';
import { Line } from '../service/line.ts';
import { linkTo } from '../service/link.ts';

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
  return last.response ?? { error: last };
}

function isWellFormed(item: Json): boolean {
  if (!isObject(item) || typeof item.type !== 'string') return false;
  if (item.type === 'message') return Array.isArray(item.content) && item.content.every(isObject);
  return item.type !== 'function_call' || [item.call_id, item.name, item.arguments].every((v) => typeof v === 'string');
}

function readResponse(answer: OutboundResponse, redactor: Redactor): Response {
  const response = isEventStream(answer) ? lastOf(answer.text) : parseJson(answer.text);
  const { error, status, output } = isObject(response) ? response : {};
  if (error || status === 'failed')
    throw new Setback('transient', `It failed: ${excerpt(JSON.stringify(error ?? {}), redactor)}`);
  if (Array.isArray(output) && output.every(isWellFormed)) return response as unknown as Response;
  throw new Setback('misbehaviour', `The answer has no readable \`output\`: "${excerpt(answer.text, redactor)}".`);
}

function textOf(item: ResponseOutputItem): string {
  if (item.type !== 'message') return '';
  return item.content.map((part) => (part.type === 'refusal' ? part.refusal : part.text)).join('');
}

export const connect: Connect = async (agent, ports) => {
  const { baseUrl = '', model, stream, parameters } = agent;
  const link = await linkTo(agent, baseUrl, ports);
  const request = {
    url: apiUrl(baseUrl, '/responses'),
    repeatable: true,
    maxBytes: stream ? MAX_STREAM_BYTES : undefined,
  };
  const opening = agent.speaksFirst ? [{ role: 'user', content: OPENING }] : [];
  // Unlike chat, this API is strict by default, and would then make every input required.
  const tools = agent.tools?.map(({ name, description, parameters: schema = { type: 'object', properties: {} } }) => ({
    type: 'function',
    name,
    description,
    parameters: schema,
    strict: false,
  }));

  async function reply(exchange: Exchange) {
    const line = new Line(link, exchange);
    const instructions = systemPrompt(agent.instructions, exchange.context) || undefined;
    const input = [...opening, ...inputOf(exchange)];
    const body = JSON.stringify({ tools, stream, ...parameters, model, instructions, input });
    const { output, usage } = await line.send({ ...request, body }, (answer) => readResponse(answer, line.redactor));
    line.spent(usage?.input_tokens, usage?.output_tokens);
    const own = output.find(({ type }) => type !== 'function_call' && type.endsWith('_call'));
    // A stored prompt or a proxy can add tools that the request does not name.
    if (own && agent.toolsMocked !== false) throw agentFault('misbehaviour', ranForReal(own.type));
    const calls = output.flatMap((item) =>
      item.type === 'function_call' ? { id: item.call_id, name: item.name, arguments: item.arguments } : [],
    );
    return line.reply({
      acts: output.map(textOf).filter(Boolean).map(say),
      calls,
      native: { output: output as unknown as Json },
    });
  }

  return { redactor: link.redactor(), reply };
};
