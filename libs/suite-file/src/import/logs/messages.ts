// Messages of OpenAI's Chat Completions and Responses APIs, and of Anthropic's, as steps of a transcript.
import { requestIn, Rounds, thinkingIn, unanswered } from '@greenroom/connectors';
import { EVIDENCE_KINDS, type Gap, type GapCause, type RecordedStep } from '@greenroom/contracts';
import { asText, isObject, parsedIfJson, type Json, type JsonObject } from '@greenroom/json';
import { usualFinishReason } from '@greenroom/models';

type Speaker = 'customer' | 'agent' | 'system' | 'tool';

const SPEAKERS = new Map<string, Speaker>([
  ['user', 'customer'],
  ['human', 'customer'],
  ['customer', 'customer'],
  ['assistant', 'agent'],
  ['agent', 'agent'],
  ['system', 'system'],
  ['developer', 'system'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

const TEXT = /^(text|input_text|output_text|refusal|)$/;
const THOUGHT = /^(thinking|redacted_thinking|reasoning)$/;
const CALL = /^((server_|mcp_)?tool_use|mcp_approval_request|\w+_call)$/;
const RESULT = /^(\w*tool_result|\w+_call_output)$/;
/** Items that are neither said nor done. */
const BOOKKEEPING = /^(mcp_list_tools|mcp_approval_response)$/;
const HOLDS_CALLS = /^(tool_?(calls?|uses?|invocations)|function_?calls?)$/i;
const MAY_BE_JSON = /^(messages|request|response|body)$/;
const WHOLE = /^(stop|end_turn|stop_sequence|tool_calls|tool_use|function_call|pause_turn|completed)$/;

const wordOf = (value: Json | undefined) => (typeof value === 'string' ? value.toLowerCase() : '');
const quoted = (value: Json | undefined) =>
  `\`${asText(value ?? 'none')
    .slice(0, 60)
    .toWellFormed()}\``;
const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

export const isFilled = (value: Json | undefined): boolean =>
  typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);

/** A message, or an item of the Responses API. */
export function isMessage(value: unknown): boolean {
  if (!isObject(value)) return false;
  const type = wordOf(value.type);
  return (
    'role' in value ||
    (isObject(value.message) && 'role' in value.message) ||
    [CALL, RESULT, THOUGHT].some((kind) => kind.test(type))
  );
}

const ownToolOf = ({ type }: JsonObject) =>
  /^(?!(function|tool|custom_tool|mcp)_call$)(\w+)_call$/.exec(wordOf(type))?.[2];

/** A step for a call, in any of the three APIs' layouts. A provider's own tool is named by its type. */
function stepFor(call: Json): { id: string; step: RecordedStep } | undefined {
  if (!isObject(call)) return undefined;
  const ownTool = ownToolOf(call);
  const { id: _id, call_id: _callId, type: _type, status: _status, ...inputs } = call;
  const request = requestIn(ownTool ? { ...call, name: ownTool, arguments: call.action ?? inputs } : call, '');
  if (!request?.name.trim()) return undefined;
  const { input, rawInput } = unanswered(request).call;
  return { id: request.id, step: { role: 'tool', text: request.name, ...(input ? { input } : { rawInput }) } };
}

/** What identifies a step, whatever its result. */
export const signatureOf = ({ role, text, input, rawInput }: RecordedStep): string =>
  role === 'tool' ? JSON.stringify([text, input ?? rawInput]) : text.trim();

/** Reads one conversation. Whatever it does not understand becomes a gap. */
export class MessageReader {
  readonly steps: RecordedStep[] = [];
  readonly instructions = new Set<string>();
  private readonly found = new Map<string, Gap>();
  /** The calls that have no result yet. Ids repeat in real logs, and old ones have none. */
  private readonly waiting = new Map<string, RecordedStep[]>();
  private readonly rounds = new Rounds<RecordedStep>();

  gap(cause: GapCause, message: string): void {
    this.found.set(message, { cause, of: [...EVIDENCE_KINDS], message });
  }

  unread(what: string): void {
    this.gap('unread', `The log holds ${what}, which Greenroom cannot read.`);
  }

  /**
   * Gives the gaps, once everything is read. Fields of no known meaning, such as timestamps, are passed over, so this
   * first searches the records as they were written for any words or calls of the agent that were missed.
   */
  gapsIn(records: JsonObject[]): Gap[] {
    const read = new Set(this.steps.map(signatureOf));
    const isUnread = this.found.values().some(({ cause }) => cause === 'unread');
    const [key] =
      (!isUnread &&
        records.flatMap(Object.entries<Json>).find(([name, value]) => holdsOtherSteps(value, name, read))) ||
      [];
    if (key !== undefined) this.unread(`further messages or calls under ${quoted(key)}`);
    return [...this.found.values()];
  }

  read(item: Json): void {
    if (!isObject(item)) return this.unread('a message that is not an object');
    if (isObject(item.message) && !item.role) return this.read(item.message);
    if (!item.role) return this.part(item, 'agent');
    const speaker = SPEAKERS.get(wordOf(item.role));
    if (!speaker) return this.unread(`a message with the role ${quoted(item.role)}`);
    return speaker === 'tool' ? this.result(item) : this.message(item, speaker);
  }

  /** What an API answered. */
  response(response: Json): void {
    if (typeof response === 'string') {
      if (/^\s*(data|event):/.test(response)) return this.unread('a stream that was not put together');
      return this.content(response, 'agent');
    }
    if (Array.isArray(response)) return response.forEach((item) => this.read(item));
    if (!isObject(response)) return this.unread('a response that is not a message');
    const { choices, output, error, status, incomplete_details: details, object } = response;
    if (isFilled(error)) this.gap('interrupted', 'The log holds an error in place of a reply.');
    if (choices == null && output == null) return isFilled(error) ? undefined : this.read(response);
    const from = this.steps.length;
    if (output != null) this.response(output);
    if (object === 'response') this.askedTogether(from);
    if (typeof status === 'string' && object === 'response') this.ending(isObject(details) ? details.reason : status);
    if (listOf(choices).length > 1) this.unread('several choices for one reply');
    const [choice] = listOf(choices);
    if (choice === undefined) return;
    if (!isObject(choice) || !isObject(choice.message)) return this.unread('a choice without a `message`');
    if (isFilled(choice.error)) this.ending('error');
    this.read({ role: 'assistant', finish_reason: choice.finish_reason ?? null, ...choice.message });
  }

  content(content: Json | undefined, speaker: Speaker): void {
    let words = '';
    const flush = () => {
      if (speaker === 'system' && words.trim()) this.instructions.add(words);
      else if (speaker !== 'system' && words.trim()) this.steps.push({ role: speaker, text: words });
      words = '';
    };
    for (const part of listOf(content)) {
      const text = textOf(part);
      // An agent's parts are pieces of one text, split at each citation. Anyone else's are paragraphs.
      if (text !== undefined) words += words && speaker !== 'agent' ? `\n${text}` : text;
      else {
        flush();
        if (isObject(part)) this.part(part, speaker);
        else this.unread('a list inside a list of parts');
      }
    }
    flush();
  }

  private message(message: JsonObject, speaker: Speaker): void {
    const { content, text, parts, refusal, audio, tool_calls: calls, function_call: call, ...fields } = message;
    const { reasoning, reasoning_content: thinking, finish_reason: finish, stop_reason: stop } = fields;
    if (speaker === 'agent') this.think([reasoning ?? null, thinking ?? null]);
    const from = this.steps.length;
    for (const said of new Set([content, text, parts, refusal])) this.content(said, speaker);
    if (isObject(audio) && typeof audio.transcript === 'string') this.content(audio.transcript, speaker);
    else if (audio) this.unread('audio without its transcript');
    for (const one of [...listOf(parsedIfJson(calls || null)), ...listOf(call || null)]) this.call(one, speaker);
    if ([content, text, parts, refusal, audio, calls, call].every((held) => held === undefined))
      this.unread('a message without `content`');
    if (speaker === 'customer' && this.steps.length > from) this.rounds.close();
    if (speaker !== 'agent') return;
    this.askedTogether(from);
    this.ending(finish ?? stop);
    if (isUnfinished(message)) this.ending(message.status);
  }

  /** The calls that one reply leaves unanswered went together, even if the log never gives their results. */
  private askedTogether(from: number): void {
    const open = this.steps.slice(from).filter((step) => this.rounds.isOpen(step));
    for (const step of open.slice(1)) step.parallel = true;
  }

  private part(part: JsonObject, speaker: Speaker): void {
    const type = wordOf(part.type);
    if (RESULT.test(type)) this.result(part);
    else if (CALL.test(type)) this.call(part, speaker);
    else if (THOUGHT.test(type) || part.thought === true) this.think(part);
    else if (!BOOKKEEPING.test(type))
      this.unread(type ? `a part of type ${quoted(part.type)}` : 'an item with no `role`');
  }

  private think(thinking: Json): void {
    const text = thinkingIn(thinking).trim();
    if (text) this.steps.push({ role: 'thought', text });
  }

  private call(call: Json, speaker: Speaker): void {
    if (speaker !== 'agent') return this.unread("a tool call that is not the agent's");
    const { id = '', step } = stepFor(call) ?? {};
    if (!step) return this.unread('a tool call without a name');
    const { output, error, status, ...rest } = call as JsonObject;
    if (isUnfinished(call as JsonObject)) this.ending(status);
    if (!holdsInputs(rest)) this.unread(`a call to ${quoted(step.text)} without its arguments`);
    this.steps.push(step);
    if (error || output != null) return void Object.assign(step, error ? { error: asText(error) } : { output });
    // A provider's own tool has run by the time that the model goes on.
    if (!ownToolOf(call as JsonObject)) this.rounds.asked(step);
    const key = id || step.text;
    // A call that was never answered must not take the result of a later one with its id.
    if (id || !this.waiting.has(key)) this.waiting.set(key, []);
    this.waiting.get(key)!.push(step);
  }

  private result(result: JsonObject): void {
    const { tool_call_id: chatId, tool_use_id: useId, call_id: callId, content, output, ...rest } = result;
    const { id, name, is_error: isError, error } = rest;
    const keys = [chatId, useId, callId, id, name].filter((key) => key != null).map(asText);
    const step = keys.reduce<RecordedStep | undefined>(
      (found, key) => found ?? this.waiting.get(key)?.shift(),
      undefined,
    );
    const value = this.resultValue(content ?? output ?? rest.text ?? null);
    const answer = isError === true || error ? { error: asText(value || (error ?? '')) } : { output: value };
    if (step) this.rounds.answered(step);
    if (step) return void Object.assign(step, answer);
    this.gap('calls_missing', "The log holds a tool's result without its call. Log the agent's calls too.");
    if (typeof name === 'string' && name.trim()) this.steps.push({ role: 'tool', text: name, ...answer });
  }

  private resultValue(content: Json): Json {
    if (!Array.isArray(content) || !content.length) return content;
    const isOfType = (part: Json, type: RegExp) => isObject(part) && type.test(wordOf(part.type) || 'none');
    if (content.some((part) => isOfType(part, /^(input_)?(image|image_url|file|document)$/))) {
      this.unread("an image or a file in a tool's result");
      return content.flatMap((part) => textOf(part) ?? []).join('\n');
    }
    return content.every((part) => isOfType(part, TEXT)) ? content.map(textOf).join('\n') : content;
  }

  ending(sent: Json | undefined): void {
    const reason = sent ? usualFinishReason(sent) : 'stop';
    if (WHOLE.test(reason)) return;
    const cause = /content_filter|refusal/.test(reason) ? 'filtered' : 'cut';
    this.gap(cause, `A reply in the log ended with ${quoted(sent)}, so it may not be whole.`);
  }
}

const isUnfinished = ({ status }: JsonObject) => status === 'incomplete' || status === 'in_progress';

/** False for a call whose inputs were left out of the log, or are under a key that no API uses. */
function holdsInputs(call: JsonObject): boolean {
  const called = call.function ?? call.custom ?? call;
  const isProvidersOwn = !('name' in (called as JsonObject));
  return isProvidersOwn || ['arguments', 'input', 'args'].some((key) => (called as JsonObject)[key] != null);
}

function textOf(part: Json): string | undefined {
  if (!isObject(part)) return Array.isArray(part) ? undefined : asText(part ?? '');
  const text = part.text ?? part.refusal;
  return TEXT.test(wordOf(part.type)) && !part.thought && typeof text === 'string' ? text : undefined;
}

/** Whether a value holds an agent's words or calls beyond those that were read. Logs often keep a raw copy of each. */
function holdsOtherSteps(given: Json, key: string, read: Set<string>): boolean {
  const value = MAY_BE_JSON.test(key) || HOLDS_CALLS.test(key) ? parsedIfJson(given) : given;
  if (Array.isArray(value)) return value.some((item) => holdsOtherSteps(item, key, read));
  if (!isObject(value) || !isFilled(value)) return false;
  if (HOLDS_CALLS.test(key) || /^(tool_use|function_call)$/.test(wordOf(value.type))) {
    const step = stepFor(value)?.step;
    if (!step || !read.has(signatureOf(step))) return true;
  }
  if (SPEAKERS.get(wordOf(value.role)) === 'agent') {
    const said = listOf(value.content).flatMap((part) => textOf(part)?.trim() || []);
    if (!said.every((text) => read.has(text) || read.values().some((whole) => whole.includes(text)))) return true;
  }
  return Object.entries(value).some(([name, held]) => holdsOtherSteps(held, name, read));
}
