import { isObject, type Json, type JsonObject } from '@greenroom/json';
import {
  holdsProse,
  parseCompletion,
  type ChatAnswer,
  type ChatClient,
  type ChatMessage,
  type ChatTool,
  type Redactor,
} from '@greenroom/models';
import { gap, garbledGaps } from './acts.ts';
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
  thinkingIn,
  unread,
} from './model-output.ts';

/** A call in the older `function_call` field has no id. It is given this one, and answered in the older form. */
const LEGACY_CALL = 'function_call';

/** Providers often fill several with the same words. */
const THINKING_FIELDS = [
  'reasoning_content',
  'reasoning',
  'reasoning_details',
  'thinking_blocks',
  'reasoning_items',
  'thinking',
];
const KNOWN_FIELDS = new Set([
  ...'role content refusal audio tool_calls function_call executed_tools'.split(' '),
  ...THINKING_FIELDS,
  // Citations, signatures and gateways' notes.
  ...'name annotations citations context extra_content provider_specific_fields tool_call_id'.split(' '),
]);
const NOT_METADATA = /tool|call|function|text|content|message|part|image|video/i;

const OTHER_CHOICES = gap(
  'unread',
  "A reply had several choices, and Greenroom follows only the first. Remove `n` from the agent's `parameters`.",
);

/** Absent when there are none: the API refuses an empty list. */
const toolsOf = ({ tools }: Speaker): ChatTool[] | undefined =>
  tools?.length ? tools.map((tool) => ({ type: 'function', function: functionOf(tool) })) : undefined;

function messagesOf(speaker: Speaker, { history, context }: Exchange): ChatMessage[] {
  const system = systemPrompt(speaker.instructions, context);
  const messages: ChatMessage[] = system ? [{ role: 'system', content: system }] : [];
  messages.push(...openingOf(speaker, history));
  for (const { type, data } of history) {
    if (type === 'CustomerSpoke') messages.push({ role: 'user', content: data.text });
    else if (type === 'AgentReplied') {
      // One answer may be recorded as several steps. The last holds its whole message.
      if (messages.at(-1)?.role === 'assistant') messages.pop();
      messages.push({ role: 'assistant', content: data.text ?? null, ...data.native });
    } else if (type === 'ToolAnswered' && data.call.origin !== 'observed') {
      const { id, name } = data.call;
      const content = toolResult(data.call);
      messages.push(
        id === LEGACY_CALL ? { role: 'function', name, content } : { role: 'tool', tool_call_id: id, content },
      );
    }
  }
  return messages;
}

const isFilled = (value: Json): boolean =>
  typeof value === 'object' ? Object.values(value ?? {}).some(isFilled) : typeof value === 'string' && value !== '';

/** Some gateways leave Anthropic's calls among the content. They are moved to where this API has them. */
function withCallsInPlace(message: JsonObject): JsonObject {
  const { content } = message;
  if (!Array.isArray(content) || !content.some(isCallPart)) return message;
  const calls = [message.tool_calls ?? []].flat();
  const known = new Set(calls.map((call) => JSON.stringify(requestIn(call, ''))));
  for (const part of content.filter(isCallPart)) {
    const request = requestIn(part, `call_${calls.length}`);
    if (!request) calls.push(part);
    else if (!known.has(JSON.stringify(request))) {
      calls.push({ id: request.id, type: 'function', function: { name: request.name, arguments: request.arguments } });
    }
  }
  const rest = content.filter((part) => !isCallPart(part));
  return { ...message, content: rest.length ? rest : null, tool_calls: calls };
}

function outputOf(message: JsonObject, redactor: Redactor): ModelOutput {
  const output = new ModelOutput(redactor);
  const { content, refusal, audio, tool_calls: calls, function_call: legacyCall, executed_tools: executed } = message;
  for (const field in message) {
    const value = message[field]!;
    if (KNOWN_FIELDS.has(field)) continue;
    if (NOT_METADATA.test(field) ? isFilled(value) : holdsProse(value)) output.add(unread(`the field ${label(field)}`));
  }
  output.think(THINKING_FIELDS.map((field) => thinkingIn(message[field])).find(Boolean));
  if (Array.isArray(executed)) for (const call of executed.filter(isObject)) output.callOwn(call);
  output.content(content);
  if (refusal && refusal !== content) output.content(refusal);
  if (isObject(audio) && isFilled(audio)) {
    if (!audio.transcript) output.add(unread('audio without a transcript'));
    else if (audio.transcript !== content) output.content(audio.transcript);
  }
  if (calls) for (const call of [calls].flat()) output.call(call);
  // Some gateways repeat the first of `tool_calls` there.
  const legacy = legacyCall && isFilled(legacyCall) ? requestIn(legacyCall, LEGACY_CALL) : null;
  const isRepeat =
    legacy && output.calls.some((call) => call.name === legacy.name && call.arguments === legacy.arguments);
  if (legacy !== null && !isRepeat) output.call(legacyCall!, LEGACY_CALL);
  return output;
}

function gapsOfEnding(reason: string | undefined, hasCalls: boolean): Act[] {
  switch (reason) {
    // A body that parses is whole, and simple servers give no reason.
    case undefined:
    case 'stop':
      return [];
    case 'tool_calls':
      return hasCalls ? [] : [notWhole('in order to call a tool, but held no call')];
    case 'length':
      return [AT_LIMIT];
    case 'content_filter':
      return [FILTERED];
    case 'missing':
      return [
        gap('cut', "A stream ended with no `finish_reason`, so it may not be whole. Have the agent's server send one."),
      ];
    default:
      return [notWhole(`with the finish reason ${label(reason)}`)];
  }
}

/** What the reply's last text does not already say, to go back to the provider. */
function nativeOf(message: JsonObject, acts: Act[]): JsonObject | undefined {
  const { role: _, content, ...fields } = message;
  const last = acts.at(-1);
  if (content && (last?.kind !== 'say' || last.text !== content)) fields.content = content;
  // The API takes audio back by its id.
  if (isObject(fields.audio)) fields.audio = { id: fields.audio.id ?? null };
  return Object.keys(fields).length ? fields : undefined;
}

function replyOf(answer: ChatAnswer, speaker: Speaker, redactor: Redactor): Reply {
  const { finishReason, hasOtherChoices, hasUnreadEvents, durationMs } = answer;
  const message = withCallsInPlace(answer.message);
  const output = outputOf(message, redactor);
  output.add(...gapsOfEnding(finishReason, output.calls.length > 0), ...garbledGaps(answer));
  if (hasOtherChoices) output.add(OTHER_CHOICES);
  if (hasUnreadEvents) output.add(unread("words outside the assistant's message"));
  output.assertMocked(speaker, durationMs);
  const { acts, calls } = output;
  return { acts, calls, native: nativeOf(message, acts), durationMs };
}

export async function chatReply(client: ChatClient, speaker: Speaker, exchange: Exchange): Promise<Reply> {
  const { redactor } = client;
  const request = { messages: messagesOf(speaker, exchange), tools: toolsOf(speaker) };
  const answer = await askModel(
    exchange,
    (call) => client.complete(request, call),
    (response) => {
      const message = parseCompletion(response).choices?.[0]?.message;
      return outputOf(isObject(message) ? withCallsInPlace(redactor.json(message)) : {}, redactor);
    },
  );
  return replyOf(answer, speaker, redactor);
}
