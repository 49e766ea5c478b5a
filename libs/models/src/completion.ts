import type { CompletionUsage } from 'openai/resources/completions';
import { isObject, MAX_DEPTH, nestsWithin } from '@greenroom/json';
import type { OutboundResponse } from '@greenroom/outbound';
import type { AssistantMessage, ChatToolCall } from './chat.ts';
import type { Redactor } from './redactor.ts';
import { excerpt, errorInBody, CallError } from './call-error.ts';

/** A chat completion as servers really send it: anything may be missing. */
export interface Completion {
  id?: unknown;
  model?: unknown;
  choices?: { message?: AssistantMessage; finish_reason?: string | null; error?: unknown }[];
  usage?: Partial<CompletionUsage> | null;
  error?: unknown;
}

/** The provider broke off, so the text is only a part. Mistral and OpenRouter send the first, DeepSeek the others. */
const BROKEN_OFF = new Set<unknown>(['error', 'insufficient_system_resource', 'aborted']);

export const malformed = (what: string, text: string, redactor: Redactor): CallError =>
  new CallError('misbehaviour', `The answer ${what}: "${excerpt(text, redactor)}".`);

export function parseCompletion({ text }: OutboundResponse, redactor: Redactor): Completion {
  try {
    return (JSON.parse(text) as Completion | null) ?? {};
  } catch {
    throw malformed('is not JSON', text, redactor);
  }
}

const isToolCall = (call: Partial<ChatToolCall> | null) => typeof call?.function?.name === 'string';

/** Checks the message's shape, and fills in the little that lenient servers leave out but strict ones ask back. */
export function messageOf(completion: Completion, body: string, redactor: Redactor): AssistantMessage {
  if (!nestsWithin(completion, MAX_DEPTH)) throw malformed(`nests more than ${MAX_DEPTH} levels`, body, redactor);
  const { message: sent, finish_reason: finish, error } = completion.choices?.[0] ?? {};
  if (error || completion.error) throw errorInBody(error || completion.error, redactor);
  if (BROKEN_OFF.has(finish)) throw new CallError('transient', `The provider broke off its answer (${finish}).`);
  if (!isObject(sent)) throw malformed('has no choices[0].message', body, redactor);
  const message: AssistantMessage = redactor.json(sent);
  const { content, tool_calls: calls } = message;
  if (content != null && typeof content !== 'string' && !(Array.isArray(content) && content.every(isObject)))
    throw malformed('has content that is not text', body, redactor);
  if (calls != null && !(Array.isArray(calls) && calls.every(isToolCall)))
    throw malformed('has a tool call without a function name', body, redactor);

  message.role = 'assistant';
  if (calls !== undefined && !calls?.length) delete message.tool_calls;
  calls?.forEach((call, index) => {
    if (typeof call.id !== 'string' || !call.id) call.id = `call_${index}`;
    call.type ||= 'function';
    const given: unknown = call.function.arguments;
    if (typeof given !== 'string') call.function.arguments = JSON.stringify(given ?? {});
  });
  return message;
}

/** Mistral tells a full context window from the limit on the answer. Both cut the answer off. */
export function finishReasonOf({ choices }: Completion): string | undefined {
  const reason = choices?.[0]?.finish_reason ?? undefined;
  return reason === 'model_length' ? 'length' : reason;
}

export function textOf({ content, refusal }: AssistantMessage): string {
  const text = Array.isArray(content)
    ? content.map((part) => (part.type === 'text' ? part.text : '')).join('')
    : content;
  return text || (typeof refusal === 'string' ? refusal : '');
}
