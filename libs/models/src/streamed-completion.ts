import { APIError, type OpenAI } from 'openai';
import { Stream } from 'openai/core/streaming';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import { isObject } from '@greenroom/documents';
import type { OutboundResponse } from '@greenroom/outbound';
import type { AssistantMessage } from './chat.ts';
import { lateSetback, malformed, type Completion } from './completion.ts';
import type { Redactor } from './redactor.ts';
import { Setback } from './setback.ts';

type Fields = Record<string, unknown>;

/** These arrive in pieces. Any other text is a label, which some servers repeat in every chunk. */
const PIECEWISE = new Set(['content', 'refusal', 'arguments', 'reasoning', 'reasoning_content']);
/** Without a client, the SDK would print unreadable events to the console. */
const SILENT = {} as OpenAI;

const fields = () => Object.create(null) as Fields;

function merge(whole: Fields, delta: Fields): Fields {
  for (const [key, piece] of Object.entries(delta)) {
    const held = whole[key];
    if (isObject(piece)) whole[key] = merge(isObject(held) ? held : fields(), piece);
    else if (Array.isArray(held) && Array.isArray(piece)) held.push(...(piece as unknown[]));
    else if (typeof held === 'string' && typeof piece === 'string' && PIECEWISE.has(key)) whole[key] = held + piece;
    else if (held == null || (piece !== null && piece !== '')) whole[key] = piece;
  }
  return whole;
}

/** The SDK's own assembly refuses what compatible servers send, such as tool calls with no index. */
class Assembly {
  finishReason?: string;
  usage?: Completion['usage'];
  private readonly message = fields();
  private readonly calls: Fields[] = [];
  private readonly callAt = new Map<number | undefined, Fields>();

  add({ choices, usage }: ChatCompletionChunk): void {
    this.usage = usage ?? this.usage;
    const choice = choices?.find(({ index }) => !index);
    const { tool_calls: calls, ...delta } = choice?.delta ?? {};
    this.finishReason = choice?.finish_reason || this.finishReason;
    merge(this.message, delta);
    for (const { index, ...piece } of calls ?? []) {
      let call = this.callAt.get(index);
      if (!call || (piece.id && piece.function?.name && piece.id !== call.id)) {
        this.calls.push((call = fields()));
        this.callAt.set(index, call);
      }
      merge(call, piece);
    }
  }

  completion(): Completion {
    const message = { ...this.message, role: 'assistant', tool_calls: this.calls } as unknown as AssistantMessage;
    return { choices: [{ message, finish_reason: this.finishReason }], usage: this.usage };
  }
}

export async function assembleStream({ text }: OutboundResponse, redactor: Redactor): Promise<Completion> {
  const assembly = new Assembly();
  try {
    const chunks = Stream.fromSSEResponse<ChatCompletionChunk>(new Response(text), new AbortController(), SILENT);
    for await (const chunk of chunks) assembly.add(chunk);
  } catch (error) {
    if (error instanceof APIError) throw lateSetback((error.error as object | undefined) ?? {}, redactor);
    if (/[\r\n]$/.test(text)) throw malformed('has an event that is not a chat completion chunk', text, redactor);
  }
  if (!assembly.finishReason && !/^data: ?\[DONE\]/m.test(text))
    throw new Setback('transient', 'The stream ended before the answer was complete.');
  return assembly.completion();
}
