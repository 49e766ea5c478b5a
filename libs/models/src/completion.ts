import { isObject, type Json, type JsonObject } from '@greenroom/json';
import type { OutboundResponse } from '@greenroom/outbound';
import type { AssistantMessage, Completion } from './chat.ts';
import { isStream, readObject, type Reading } from './event-stream.ts';
import type { Redactor } from './redactor.ts';
import { assembleStream } from './streamed-completion.ts';
import { excerpt, errorInBody, CallError } from './call-error.ts';

/** Providers' own finish reasons, in lower case, by what OpenAI calls them. Gateways pass many on unchanged. */
const FINISH_REASONS = new Map(
  Object.entries({
    stop: 'eos eos_token end_turn stop_sequence complete',
    tool_calls: 'function_call tool_use tool_call',
    length: 'max_tokens model_length model_context_window_exceeded',
    content_filter:
      'refusal safety recitation blocklist prohibited_content spii sensitive guardrail_intervened content_filtered model_armor image_safety image_prohibited_content image_recitation',
    error: 'insufficient_system_resource aborted abort network_error',
  }).flatMap(([reason, others]) => others.split(' ').map((other) => [other, reason])),
);

export const malformed = (what: string, text: string, redactor: Redactor): CallError =>
  new CallError('misbehaviour', `The answer ${what}: "${excerpt(text, redactor)}".`);

/** Throws for an answer that was not read to its end. */
export function assertWhole(reading: Reading, text: string, redactor: Redactor): void {
  if (reading.malformed) throw malformed(reading.malformed, text, redactor);
  if (reading.isCut) throw new CallError('transient', 'The answer ended before it was complete.');
}

export function parseCompletion(response: OutboundResponse): Completion {
  if (isStream(response)) return assembleStream(response.text);
  const { value, isCut, malformed: flaw } = readObject(response);
  const { id, model, choices, usage, error } = value as Completion;
  return { id, model, choices: Array.isArray(choices) ? choices : [], usage, error, isCut, malformed: flaw };
}

export function finishReasonOf({ choices }: Completion): string | undefined {
  const sent = choices?.[0]?.finish_reason;
  return sent ? usualFinishReason(sent) : undefined;
}

/** A provider's finish reason, by OpenAI's name for it if there is one. */
export function usualFinishReason(sent: Json): string {
  // It is quoted in messages, so it must be a plain word.
  const reason = typeof sent === 'string' && /^[a-z_]{1,40}$/i.test(sent) ? sent.toLowerCase() : 'unknown';
  return FINISH_REASONS.get(reason) ?? reason;
}

const isToolCall = (call: Json): call is JsonObject => {
  const called = isObject(call) && (call.function ?? call.custom);
  return isObject(called) && typeof called.name === 'string';
};

/** Checks the message's shape, and fills in the little that lenient servers leave out but strict ones ask back. */
export function messageOf(completion: Completion, body: string, redactor: Redactor): AssistantMessage {
  const { message: sent, error } = completion.choices?.[0] ?? {};
  if (error || completion.error) throw errorInBody(error || completion.error, redactor);
  assertWhole(completion, body, redactor);
  if (finishReasonOf(completion) === 'error') throw new CallError('transient', 'The provider broke off its answer.');
  if (!isObject(sent)) throw malformed('has no choices[0].message', body, redactor);
  const message = redactor.json(sent);
  const { content } = message;
  const calls = message.tool_calls ?? [];
  if (content != null && typeof content !== 'string' && !(Array.isArray(content) && content.every(isObject)))
    throw malformed('has content that is not text', body, redactor);
  if (!Array.isArray(calls) || !calls.every(isToolCall))
    throw malformed('has a tool call without a function name', body, redactor);

  message.role = 'assistant';
  if (message.tool_calls !== undefined && !calls.length) delete message.tool_calls;
  calls.forEach((call, index) => {
    if (typeof call.id !== 'string' || !call.id) call.id = `call_${index}`;
    call.type ||= call.function ? 'function' : 'custom';
    if (isObject(call.function) && typeof call.function.arguments !== 'string')
      call.function.arguments = JSON.stringify(call.function.arguments ?? {});
  });
  return message as AssistantMessage;
}

export function textOf({ content, refusal }: AssistantMessage): string {
  const text = Array.isArray(content)
    ? content.map((part) => (part.type === 'text' && typeof part.text === 'string' ? part.text : '')).join('')
    : content;
  return text || (typeof refusal === 'string' ? refusal : '');
}
