// What a model's span says of tokens and tool calls. Its calls are a second witness, by which a lost span is noticed.
import type { AgentSpan, NamedCall } from '@greenroom/contracts';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import { kept, nameIn, objectsIn, parsed, valueOf } from './attributes.ts';
import type { OtlpSpan } from './otlp.ts';

const FLAT_ROLE = /^llm\.input_messages\.(\d+)\.message\.role$/;
const FLAT_CALL = /^(llm\.(in|out)put_messages\.(\d+)\.message\.tool_calls\.\d+\.tool_call\.)function\.name$/;
/** OpenAI's, Anthropic's, the AI SDK's and the conventions' own words for it. */
const STOPPED_FOR_TOOLS = /tool[_-](call|use)|function_call/i;

type Calls = Pick<AgentSpan, 'asks' | 'recalls'>;

function namedCall(id: Json | undefined, given: Json | undefined, input: Json | undefined): NamedCall[] {
  const name = nameIn(given);
  return name ? [{ id: nameIn(id), name, input: kept(parsed(input)) }] : [];
}

/** OpenInference's messages, which are flattened into attributes. */
function flatCalls(span: OtlpSpan): Calls {
  const keys = [...span.attributes.keys()];
  const lastUser = keys.reduce((last, key) => {
    const index = Number(FLAT_ROLE.exec(key)?.[1]);
    return index > last && valueOf(span, key) === 'user' ? index : last;
  }, -1);
  const asks = keys.some((key) => key.startsWith('llm.output_messages.')) ? ([] as NamedCall[]) : undefined;
  // A long conversation passes the limit of 128 attributes. The last `user` that is left may be an earlier turn's.
  const recalls = lastUser >= 0 && !span.droppedAttributes ? ([] as NamedCall[]) : undefined;
  for (const key of keys) {
    const [, prefix, side, index] = FLAT_CALL.exec(key) ?? [];
    const list = side === 'out' ? asks : Number(index) > lastUser ? recalls : undefined;
    const field = (name: string) => valueOf(span, `${prefix}${name}`);
    list?.push(...namedCall(field('id'), field('function.name'), field('function.arguments')));
  }
  return { asks, recalls };
}

/** A part of a GenAI message, or of an AI SDK one. Before version 5, that called the inputs `args`. */
const callOfPart = (part: JsonObject): NamedCall[] =>
  namedCall(part.id ?? part.toolCallId, part.name ?? part.toolName, part.arguments ?? part.input ?? part.args);

const callsInMessages = (messages: JsonObject[]): NamedCall[] =>
  messages
    .flatMap(({ parts, content }) => objectsIn(parts ?? content))
    .filter(({ type }) => type === 'tool_call' || type === 'tool-call')
    .flatMap(callOfPart);

/** The GenAI conventions' messages and the AI SDK's, which are JSON. */
function jsonCalls(span: OtlpSpan): Calls {
  const listAt = (...keys: string[]) => {
    const list = parsed(valueOf(span, ...keys));
    return Array.isArray(list) ? list.filter(isObject) : undefined;
  };
  const input = listAt('gen_ai.input.messages', 'ai.prompt.messages') ?? [];
  const output = listAt('gen_ai.output.messages');
  const lastUser = input.findLastIndex(({ role }) => role === 'user');
  return {
    asks: output ? callsInMessages(output) : listAt('ai.response.toolCalls')?.flatMap(callOfPart),
    recalls: lastUser >= 0 ? callsInMessages(input.slice(lastUser)) : undefined,
  };
}

function tokensOf(span: OtlpSpan): AgentSpan['tokens'] {
  const count = (...keys: string[]) => {
    const tokens = Number(valueOf(span, ...keys));
    return Number.isInteger(tokens) && tokens > 0 && tokens < 2 ** 31 ? tokens : 0;
  };
  const input = count('gen_ai.usage.input_tokens', 'llm.token_count.prompt', 'gen_ai.usage.prompt_tokens');
  const output = count('gen_ai.usage.output_tokens', 'llm.token_count.completion', 'gen_ai.usage.completion_tokens');
  return input || output ? { input, output } : undefined;
}

export function modelFacts(span: OtlpSpan): Partial<AgentSpan> {
  const finish = valueOf(span, 'gen_ai.response.finish_reasons', 'llm.finish_reason', 'ai.response.finishReason');
  const [flat, json] = [flatCalls(span), jsonCalls(span)];
  return {
    kind: 'model',
    tokens: tokensOf(span),
    asks: flat.asks ?? json.asks,
    recalls: flat.recalls ?? json.recalls,
    wantsTools: finish == null ? undefined : STOPPED_FOR_TOOLS.test(asText(finish)),
  };
}
