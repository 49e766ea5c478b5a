// How logs lay conversations out: one to a record, one message to a record, or one API call to a record.
import { hash } from 'node:crypto';
import type { Gap, RecordedStep } from '@greenroom/contracts';
import { asText, isObject, parsedIfJson, type Json, type JsonObject } from '@greenroom/json';
import type { Notes } from '../converted.ts';
import { entriesIn, type Entry } from '../entries.ts';
import { isFilled, isMessage, MessageReader, signatureOf } from './messages.ts';

const WRAPPERS = ['conversations', 'simulations', 'data'];
const MESSAGE_KEYS = ['messages', 'traj', 'transcript', 'input', 'items', 'history', 'conversation', 'data'];
const RESPONSE_KEYS = ['response', 'output', 'completion', 'reply', 'answer'];
const THREAD_KEY = /^(conversation|session|thread|chat)_?id$/i;
/** The fields of Greenroom's own format, which any record may have. */
const OWN_KEYS = ['criteria', 'context', 'guidance', 'complete', 'date', 'gaps'];

const NO_MESSAGES =
  'No message was found here. Give `messages`, each with a `role` and its `content`, or a `transcript`.';

export interface Logged {
  entry: Entry;
  /** The conversation in Greenroom's own format, yet to be validated. Absent if the entry has a mistake. */
  recording?: Record<string, unknown>;
  /** The tools that the request declared. */
  tools?: Json;
  /** It was written as Greenroom's own steps, and not as an API's messages. */
  isOwnFormat?: boolean;
}

interface Conversation extends Logged {
  recording: { transcript: RecordedStep[]; gaps: Gap[]; [field: string]: unknown };
  /** It is one call to an API, and so may be a part of a later one. */
  isApiCall: boolean;
}

const threadOf = (record: JsonObject) => Object.entries(record).find(([key, id]) => id && THREAD_KEY.test(key))?.[1];

/** Batch files, and loggers of HTTP, keep a request or a response under `body`, perhaps as text. */
function bodyOf(value: Json): Json {
  const parsed = parsedIfJson(value);
  if (typeof parsed !== 'object') return value;
  return isObject(parsed) && parsed.body != null ? bodyOf(parsed.body) : parsed;
}

/** A record, with the fields of its request beside its own. */
function flattened(value: unknown): JsonObject {
  if (Array.isArray(value)) return { messages: value as Json[] };
  if (!isObject(value)) return {};
  const key = ['request', 'body', 'params', 'input'].find((name) => value[name] && isObject(bodyOf(value[name])));
  if (!key) return value;
  const { [key]: request, ...rest } = value;
  return { ...(bodyOf(request!) as JsonObject), ...rest };
}

function messagesKeyOf(record: JsonObject): string | undefined {
  const holdsMessages = (value: Json) => Array.isArray(value) && value.some(isMessage);
  return (
    MESSAGE_KEYS.find((key) => holdsMessages(parsedIfJson(record[key] ?? null))) ??
    (typeof record.input === 'string' ? 'input' : undefined)
  );
}

/** Greenroom's own steps are validated strictly, so that a misspelt key is refused. */
function isOwnFormat({ transcript }: JsonObject): boolean {
  const isOfAnApi = (step: Json) =>
    isObject(step) &&
    (Array.isArray(step.content) ||
      step.role === 'system' ||
      ['tool_calls', 'function_call', 'type'].some((key) => key in step));
  return transcript !== undefined && !(Array.isArray(transcript) && transcript.some(isOfAnApi));
}

/** Where a document lists its records, unless it is one itself. */
export const recordsKeyOf = (document: JsonObject): string | undefined =>
  looksLogged(document) ? undefined : WRAPPERS.find((key) => Array.isArray(document[key]));

export const looksLogged = (value: unknown): boolean =>
  isMessage(value) || 'transcript' in flattened(value) || messagesKeyOf(flattened(value)) !== undefined;

/** Reads one record's messages and response. It returns the fields that were not used. */
function readRecord(record: JsonObject, reader: MessageReader): JsonObject {
  const key = messagesKeyOf(record);
  const { [key ?? '']: given, system, instructions, tools: _tools, functions: _functions, ...rest } = record;
  for (const policy of [system, instructions]) reader.content(policy, 'system');
  const messages = parsedIfJson(given ?? []);
  if (Array.isArray(messages)) messages.forEach((message) => reader.read(message));
  else reader.content(given, 'customer');

  const { choices, finish_reason: finish, stop_reason: stop, error, ...others } = rest;
  const response = RESPONSE_KEYS.find((name) => isFilled(others[name]));
  if (choices || others.object === 'response') reader.response(rest);
  else {
    if (response) reader.response(bodyOf(others[response]!));
    if (isFilled(error)) reader.response({ error: error! });
    reader.ending(finish ?? stop);
  }
  return Object.fromEntries(Object.entries(others).filter(([name]) => !RESPONSE_KEYS.includes(name)));
}

/** `chain` is the entry's record after those that it continues, oldest first. */
function conversationOf(entry: Entry, chain: JsonObject[], notes: Notes): Conversation {
  const reader = new MessageReader();
  const record = chain.at(-1)!;
  const unused = chain.map((one) => readRecord(one, reader)).at(-1)!;
  if (previousOf(chain[0]!) ?? unused.conversation)
    reader.gap('unread', 'The log lacks the earlier part of this conversation, which the provider kept.');
  const roles = reader.steps.map(({ role }) => role);
  if (record.object === 'list' && roles[0] !== 'customer' && roles.at(-1) === 'customer')
    reader.gap('cut', 'The log seems to list the newest item first. Save it with `order=asc`.');
  if (record.has_more === true) reader.gap('cut', 'The log holds only one page of this conversation.');

  // Text under a response's key is the agent's, though it has no role to say so.
  const replies = (one: JsonObject) =>
    RESPONSE_KEYS.filter((key) => typeof bodyOf(one[key] ?? null) === 'string').map((key) => ({
      [key]: { role: 'assistant', content: one[key]! },
    }));
  const written = [...chain, ...chain.flatMap(replies), { record: entry.source.value as Json }];

  const id = record.id ?? record.custom_id ?? threadOf(record);
  const isUsed = (key: string) => OWN_KEYS.includes(key) || record[key] === id;
  for (const key of Object.keys(unused)) if (!isUsed(key)) notes.add('Some fields of the log were not used.', key);
  const own = Object.fromEntries(OWN_KEYS.map((key) => [key, record[key]]));
  const isTimestamp = typeof own.date === 'string' && /^[\d-]{10}[T ]/.test(own.date);
  return {
    entry,
    tools: record.tools ?? record.functions,
    isApiCall: !own.criteria && ['choices', 'error', ...RESPONSE_KEYS].some((key) => isFilled(record[key])),
    recording: {
      ...own,
      id: id == null ? undefined : asText(id),
      date: isTimestamp ? (own.date as string).slice(0, 10) : own.date,
      transcript: reader.steps,
      instructions: [...reader.instructions].join('\n\n') || undefined,
      gaps: [...reader.gapsIn(written), ...([own.gaps ?? []].flat() as unknown as Gap[])],
    },
  };
}

const responseOf = (record: JsonObject): JsonObject => {
  const response = bodyOf(record.response ?? record.output ?? null);
  return isObject(response) ? response : record;
};
const previousOf = (record: JsonObject) => record.previous_response_id ?? responseOf(record).previous_response_id;

/** The Responses API is sent only what is new, with the id of the response before. Gives each last record its chain. */
function chainsOf(records: JsonObject[]): Map<JsonObject, JsonObject[]> {
  const byId = new Map<Json | undefined, JsonObject>();
  // Only an earlier record can be continued, so no chain is a circle.
  const before = new Map<JsonObject, JsonObject | undefined>();
  for (const record of records) {
    before.set(record, previousOf(record) ? byId.get(previousOf(record)) : undefined);
    byId.set(responseOf(record).id, record);
  }
  const continued = new Set(before.values());
  const chainTo = (last: JsonObject) => {
    const chain = [];
    for (let record: JsonObject | undefined = last; record; record = before.get(record)) chain.push(record);
    return chain.reverse();
  };
  return new Map(records.filter((one) => one.criteria || !continued.has(one)).map((last) => [last, chainTo(last)]));
}

/** A log of API calls repeats the whole history in each. Leaves out each call that a longer one holds, but not its gaps. */
function withoutEarlierCalls(conversations: Conversation[], notes: Notes): Conversation[] {
  if (!conversations.some(({ isApiCall }) => isApiCall)) return conversations;
  const longest = new Map<string, Conversation>();
  const keyOf = new Map<Conversation, string>();
  const spoken = ({ recording }: Conversation) => recording.transcript.filter(({ role }) => role !== 'thought');
  for (const one of conversations.toSorted((a, b) => spoken(a).length - spoken(b).length)) {
    let key = asText(threadOf(flattened(one.entry.source.value)) ?? '');
    for (const step of spoken(one)) {
      longest.set(key, one);
      key = hash('sha1', `${key} ${step.role} ${signatureOf(step)}`);
    }
    keyOf.set(one, key);
  }
  const kept = conversations.filter((one) => {
    const whole = one.isApiCall && longest.get(keyOf.get(one)!);
    if (!whole) return true;
    // A call that failed with no reply was made again.
    whole.recording.gaps.push(...one.recording.gaps.filter(({ cause }) => cause !== 'interrupted'));
    return false;
  });
  if (kept.length < conversations.length)
    notes.add('Calls that a later one repeats in its history were read as part of that conversation.');
  return kept;
}

/** Entries that are single messages make one conversation, or one for each id of a conversation that they carry. */
function gathered(entries: Entry[]): Entry[] {
  const isSingle = ({ source: { value } }: Entry) => isMessage(value) && !messagesKeyOf(value as JsonObject);
  if (!entries.some(isSingle)) return entries;
  const groups = Map.groupBy(entries, (entry) => {
    const { value } = entry.source;
    return isObject(value) && !messagesKeyOf(flattened(value)) ? asText(threadOf(value) ?? '') : entry;
  });
  if (groups.has('') && [...groups.keys()].some((id) => id && typeof id === 'string')) {
    const mistake = 'This names no conversation, as the other messages do. Add its id, or remove it.';
    return [{ ...groups.get('')![0]!, mistake }];
  }
  return [...groups].map(([id, [first, ...rest]], index) => {
    if (typeof id !== 'string') return id;
    const value = { id: id || undefined, messages: [first!, ...rest].map(({ source }) => source.value) };
    return { ...first!, number: index + 1, source: { value, lineOf: () => first!.source.lineOf([]) } };
  });
}

/** The conversations of one file, in its order. */
export async function conversationsIn(file: string, text: string, notes: Notes): Promise<Logged[]> {
  const entries = gathered(await entriesIn(file, text, recordsKeyOf));
  const records = new Map(entries.map((entry) => [entry, flattened(entry.source.value)]));
  const chains = chainsOf([...records.values()]);
  const [read, others]: [Conversation[], Logged[]] = [[], []];
  for (const [entry, record] of records) {
    const chain = chains.get(record);
    if (entry.mistake) others.push({ entry });
    else if (isOwnFormat(record)) others.push({ entry, recording: record, isOwnFormat: true });
    else if (!messagesKeyOf(record)) others.push({ entry: { ...entry, mistake: NO_MESSAGES } });
    else if (chain) read.push(conversationOf(entry, chain, notes));
  }
  return [...withoutEarlierCalls(read, notes), ...others].sort((a, b) => a.entry.number - b.entry.number);
}
