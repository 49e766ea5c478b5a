import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import {
  assertWhole,
  errorInBody,
  isStream,
  malformed,
  readObject,
  type ChatClient,
  type ModelApi,
  type Redactor,
} from '@greenroom/models';
import { garbledGaps } from './acts.ts';
import type { Act, Exchange, Reply } from './connector.ts';
import { functionOf, openingOf, systemPrompt, toolResult, type Speaker } from './model-input.ts';
import {
  askModel,
  AT_LIMIT,
  FILTERED,
  isCallPart,
  label,
  ModelOutput,
  notWhole,
  requestIn,
  unread,
} from './model-output.ts';
import { assembleResponse, speechIn, untilResponseEnds, type ParsedResponse } from './streamed-response.ts';

type Settings = Pick<Agent, 'model' | 'stream' | 'parameters'>;

/** The calls that Greenroom answers. */
const ANSWERED = new Set<Json | undefined>(['function_call', 'custom_tool_call']);
/** Items that are neither speech nor a call: the results of calls, and the provider's own bookkeeping. */
const SILENT_ITEMS =
  /_call_output$|^(tool_search_output|mcp_list_tools|mcp_approval_response|additional_tools|compaction|reasoning_deadline|current_time_reminder|configuration_update)$/;

/** The whole history goes with each request, every output item unchanged, so a request can be repeated. */
function inputOf({ history }: Exchange): Json[] {
  let output: Json[] = [];
  return history.flatMap(({ type, data }): Json | Json[] => {
    if (type === 'CustomerSpoke') return { role: 'user', content: data.text };
    if (type === 'AgentReplied') return (output = [data.native?.output ?? []].flat());
    if (type !== 'ToolAnswered') return [];
    const call = output.filter(isObject).find((item) => ANSWERED.has(item.type) && item.call_id === data.call.id);
    return call ? { type: `${asText(call.type!)}_output`, call_id: data.call.id, output: toolResult(data.call) } : [];
  });
}

function isWellFormed(item: Json): item is JsonObject {
  if (!isObject(item) || typeof item.type !== 'string') return false;
  if (item.type === 'message') return Array.isArray(item.content) && item.content.every(isObject);
  const fields = [item.call_id, item.name, item.arguments ?? item.input];
  return !ANSWERED.has(item.type) || fields.every((field) => typeof field === 'string');
}

/** Some gateways leave Anthropic's calls among a message's content. They become items, as this API has them. */
function withCallsInPlace(item: JsonObject, place: number): JsonObject[] {
  const { content } = item;
  if (!Array.isArray(content) || !content.some(isCallPart)) return [item];
  const calls = content.filter(isCallPart).map((part, index): JsonObject => {
    const { id, ...call } = requestIn(part, `call_${place}_${index}`) ?? { id: '' };
    return { type: 'function_call', call_id: id, ...call };
  });
  return [{ ...item, content: content.filter((part) => !isCallPart(part)) }, ...calls];
}

const itemsOf = ({ output }: JsonObject, redactor: Redactor): JsonObject[] =>
  Array.isArray(output) ? redactor.json(output).filter(isObject).flatMap(withCallsInPlace) : [];

function outputOf(items: JsonObject[], redactor: Redactor): ModelOutput {
  const output = new ModelOutput(redactor);
  const results = new Map(
    items.map((item) => [`${asText(item.type ?? '')} ${asText(item.call_id ?? '')}`, item.output]),
  );
  for (const item of items) {
    const type = asText(item.type ?? '');
    // A call that comes with its result was run by the server.
    const result = results.get(`${type}_output ${asText(item.call_id ?? '')}`);
    if (type === 'message') {
      if ((item.role ?? 'assistant') === 'assistant') output.content(item.content);
      else output.add(unread(`a message with the role ${label(item.role)}`));
    } else if (type === 'reasoning') output.think(item);
    else if (ANSWERED.has(type) && result === undefined) output.call(item);
    else if (type.endsWith('_call') || type === 'mcp_approval_request')
      output.callOwn(result === undefined ? item : { ...item, output: result });
    else if (!SILENT_ITEMS.test(type)) output.add(unread(`an item of type ${label(type)}`));
  }
  return output;
}

function gapsOfEnding(
  { status, incomplete_details: details }: JsonObject,
  items: JsonObject[],
  redactor: Redactor,
): Act[] {
  const reason = isObject(details) ? details.reason : undefined;
  if (reason === 'content_filter') return [FILTERED];
  if (reason === 'max_output_tokens') return [AT_LIMIT];
  if (reason || (status ?? 'completed') !== 'completed')
    return [notWhole(`as ${label(redactor.json(reason || status))}`)];
  return items.some((item) => item.status === 'incomplete') ? [notWhole('with an `incomplete` item')] : [];
}

const RESPONSES: ModelApi<ParsedResponse, { items: JsonObject[]; gaps: Act[]; text: string; finishReason?: string }> = {
  path: '/responses',
  until: untilResponseEnds,
  parse: (response) => (isStream(response) ? assembleResponse(response.text) : readObject(response)),
  receiptOf({ value: { id, model, usage, output: written } }) {
    const { input_tokens: input, output_tokens: output, total_tokens: total } = isObject(usage) ? usage : {};
    const details = isObject(usage) && usage.input_tokens_details;
    const cached = isObject(details) ? details.cached_tokens : undefined;
    return { id, model, written, tokens: { input, output, total, cached } };
  },
  answerOf(parsed, { text }, redactor) {
    const { error, status, output } = parsed.value;
    if (error || status === 'failed') throw errorInBody(error || 'The response failed.', redactor);
    assertWhole(parsed, text, redactor);
    if (!Array.isArray(output) || !output.every(isWellFormed))
      throw malformed('has no readable `output`', text, redactor);
    const items = itemsOf(parsed.value, redactor);
    const gaps = gapsOfEnding(parsed.value, items, redactor);
    if (parsed.hasUnreadEvents) gaps.push(unread('words in an event of another API'));
    return {
      items,
      gaps,
      text: items.map(speechIn).join(''),
      finishReason: typeof status === 'string' ? status : undefined,
    };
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
  { connection, redactor }: ChatClient,
  { model, stream, parameters }: Settings,
  speaker: Speaker,
  exchange: Exchange,
): Promise<Reply> {
  // Unlike chat, this API is strict by default, and would then make every input required.
  const tools = speaker.tools?.map((tool) => ({ type: 'function', ...functionOf(tool), strict: false }));
  const instructions = systemPrompt(speaker.instructions, exchange.context) || undefined;
  const input = [...openingOf(speaker, exchange.history), ...inputOf(exchange)];
  const request = { tools, stream, ...parameters, model, instructions, input };
  const messages = messagesIn(input, instructions);
  const answer = await askModel(
    exchange,
    (call) => connection.post(RESPONSES, request, messages, call),
    (response) => outputOf(itemsOf(RESPONSES.parse(response).value, redactor), redactor),
  );

  const { items, gaps, durationMs } = answer;
  const output = outputOf(items, redactor);
  output.add(...gaps, ...garbledGaps(answer));
  output.assertMocked(speaker, durationMs);
  return { acts: output.acts, calls: output.calls, native: { output: items }, durationMs };
}
