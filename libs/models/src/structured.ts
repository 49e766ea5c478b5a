import { FaultError } from '@greenroom/contracts';
import type { JsonObject } from '@greenroom/json';
import type { Call, ChatAnswer, ChatMessage, ChatRequest } from './chat.ts';
import { findJsonAnswer, Unreadable } from './json-answer.ts';
import { Quirks, type AnswerFormat } from './quirks.ts';
import { failedGenerationIn, refusalIn } from './refusals.ts';
import { wasTruncated } from './truncation.ts';

const DEFAULT_ASKS = 3;

type Schema = Record<string, unknown>;

interface Client {
  complete(request: ChatRequest, call: Call): Promise<ChatAnswer>;
  /** Whether the user's `parameters` replace the `response_format` of every request. */
  hasOwnFormat?: boolean;
  quirks?: Quirks;
}

interface Asking extends Pick<Question<unknown>, 'messages' | 'name' | 'schema'> {
  quirks: Quirks;
  /** The prompt must state the shape, even beside a schema. */
  needsShape: boolean;
}

interface Answer extends Pick<ChatAnswer, 'text' | 'finishReason' | 'promptTokens'> {
  rejectedByProvider?: boolean;
}

export interface Question<T> {
  /** End with a user message: some servers accept nothing else. */
  messages: ChatMessage[];
  name: string;
  /** Sent as strict, so make each of its objects with `strictObject`. */
  schema: Schema;
  /** Checks the answer, since not every server enforces the schema. Throws `Unreadable` to have it asked again. */
  read(answer: JsonObject): T;
  /** Told the text of each answer before it is read, whether or not it can be. */
  onAnswer?(text: string): void;
  /** How often to ask in all. Default: 3. */
  asks?: number;
}

/** An object's schema as strict output demands it: every property is required, and no other is allowed. */
export const strictObject = (properties: object) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

export interface Structured<T> {
  value: T;
  /** The text of each answer, the accepted one last. */
  raw: string[];
}

/** Joins the last message, since some chat templates refuse two user messages in a row. */
function withCorrection(messages: ChatMessage[], problem: string): ChatMessage[] {
  const note = `(Your last answer could not be used. ${problem} Answer again, with one JSON object only.)`;
  const last = messages.at(-1);
  return last?.role === 'user' && typeof last.content === 'string'
    ? messages.with(-1, { ...last, content: `${last.content}\n\n${note}` })
    : [...messages, { role: 'user', content: note }];
}

/** Leaves out what a prompt may have changed in the agent's words: see `asData`, and the escapes of JSON. */
const bare = (text: string) => text.replace(/\\+[nrt]?|[\s\u0085<‹|]+/g, '');

/** An agent can write a verdict on itself, for the model to repeat, as it was written or tidied up. */
function isCopied(value: JsonObject, source: string, messages: ChatMessage[]): boolean {
  const [key] = Object.keys(value);
  if (key === undefined) return false;
  return messages.some(
    ({ role, content }) =>
      role === 'user' &&
      typeof content === 'string' &&
      (content.includes(`${key}"`) || content.includes(`${key}\\`)) &&
      [source, JSON.stringify(value)].some((copy) => bare(content).includes(bare(copy))),
  );
}

/** For a model that the schema does not reach. It joins the system message, which stays the same from call to call. */
function withShape(messages: ChatMessage[], schema: Schema): ChatMessage[] {
  const shape = `Answer with one JSON object that fits this JSON Schema. Write the object, not the schema.\n${JSON.stringify(schema)}`;
  const [first] = messages;
  return first?.role === 'system' && typeof first.content === 'string'
    ? messages.with(0, { ...first, content: `${first.content}\n\n${shape}` })
    : [{ role: 'system', content: shape }, ...messages];
}

/** Some servers accept a schema and then ignore it. Their answers lack its keys. */
function hasKeysOf({ required }: Schema, text: string): boolean {
  return !Array.isArray(required) || required.every((key) => text.includes(JSON.stringify(key)));
}

function responseFormat(format: AnswerFormat, name: string, schema: Schema): ChatRequest['response_format'] {
  if (format === 'json_schema') return { type: format, json_schema: { name, strict: true, schema } };
  return format === 'json_object' ? { type: format } : undefined;
}

/** Asks once, in the strictest format that the model is not known to refuse. A refused schema is replaced once. */
async function answerTo(client: Client, asking: Asking, call: Call, format: AnswerFormat): Promise<Answer> {
  const { name, schema, quirks, needsShape } = asking;
  const messages = needsShape || format !== 'json_schema' ? withShape(asking.messages, schema) : asking.messages;
  try {
    return await client.complete({ messages, response_format: responseFormat(format, name, schema) }, call);
  } catch (error) {
    const text = failedGenerationIn(error);
    if (text !== undefined) return { text, promptTokens: 0, rejectedByProvider: true };
    const refusal = refusalIn(error);
    if (refusal?.field !== 'response_format' || format === 'prompt') throw error;
    if (format === 'json_schema') return answerTo(client, asking, call, quirks.schemaRefused(schema, refusal.said));
    quirks.jsonObjectRefused();
    throw error;
  }
}

function objectIn({ text, finishReason, rejectedByProvider }: Answer, messages: ChatMessage[]): JsonObject {
  if (rejectedByProvider) throw new Unreadable('The provider found that it is not JSON of the required shape.');
  if (finishReason === 'length') throw new Unreadable("It was cut off at the model's length limit.");
  if (finishReason === 'content_filter') throw new Unreadable("The provider's content filter stopped it.");
  const { value, source } = findJsonAnswer(text);
  if (isCopied(value, source, messages)) throw new Unreadable('It is copied from the conversation.');
  return value;
}

export async function askStructured<T>(client: Client, question: Question<T>, call: Call): Promise<Structured<T>> {
  const { name, schema, asks = DEFAULT_ASKS } = question;
  const { hasOwnFormat, quirks = new Quirks() } = client;
  const raw: string[] = [];
  let needsShape = false;
  for (let { messages } = question; ;) {
    const format = hasOwnFormat ? 'prompt' : quirks.formatFor(schema);
    const answer = await answerTo(client, { messages, name, schema, quirks, needsShape }, call, format);
    raw.push(answer.text);
    question.onAnswer?.(answer.text);
    if (wasTruncated(messages, answer.promptTokens)) {
      const message = `The prompt was truncated: the model read only ${answer.promptTokens} tokens of it. Give the model a larger context window.`;
      throw new FaultError({ source: call.role, kind: 'rejected', message });
    }
    try {
      return { value: question.read(objectIn(answer, question.messages)), raw };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (raw.length >= asks) {
        const message = `The ${call.role} model gave no usable answer in ${asks} tries. The last: ${error.message}`;
        throw new FaultError({ source: call.role, kind: 'misbehaviour', message });
      }
      messages = withCorrection(question.messages, error.message);
      needsShape ||= !hasKeysOf(schema, answer.text);
    }
  }
}
