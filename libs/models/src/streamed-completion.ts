import { APIError, type OpenAI } from 'openai';
import { Stream } from 'openai/core/streaming';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import { isObject } from '@greenroom/json';
import type { OutboundResponse } from '@greenroom/outbound';
import type { AssistantMessage } from './chat.ts';
import { malformed, type Completion } from './completion.ts';
import type { Redactor } from './redactor.ts';
import { errorInBody, CallError } from './call-error.ts';

type Fields = Record<string, unknown>;

interface Chunk extends ChatCompletionChunk {
  choices: (ChatCompletionChunk.Choice & { error?: unknown })[];
  /** Groq has its own place for the usage, and for why a stream was stopped early. */
  x_groq?: Pick<Completion, 'usage' | 'error'>;
}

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
  private finishReason?: string;
  private readonly head: Omit<Completion, 'choices'> = {};
  private readonly message = fields();
  private readonly calls: Fields[] = [];
  private readonly callAt = new Map<number | undefined, Fields>();

  add({ id, model, choices, usage, x_groq: groq }: Chunk): void {
    const { head } = this;
    const choice = choices?.find(({ index }) => !index);
    // Azure's first chunk has an empty id and model.
    head.id ||= id;
    head.model ||= model;
    head.usage = usage ?? groq?.usage ?? head.usage;
    head.error ||= choice?.error ?? groq?.error;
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

  get hasEnded(): boolean {
    return Boolean(this.finishReason ?? this.head.error);
  }

  completion(): Completion {
    const message = { ...this.message, role: 'assistant', tool_calls: this.calls } as unknown as AssistantMessage;
    return { ...this.head, choices: [{ message, finish_reason: this.finishReason }] };
  }
}

export async function assembleStream({ text }: OutboundResponse, redactor: Redactor): Promise<Completion> {
  const assembly = new Assembly();
  try {
    const chunks = Stream.fromSSEResponse<Chunk>(new Response(text), new AbortController(), SILENT);
    for await (const chunk of chunks) assembly.add(chunk);
  } catch (error) {
    if (error instanceof APIError) throw errorInBody(error.error ?? {}, redactor);
    if (/[\r\n]$/.test(text)) throw malformed('has an event that is not a chat completion chunk', text, redactor);
  }
  if (!assembly.hasEnded && !/^data: ?\[DONE\]/m.test(text))
    throw new CallError('transient', 'The stream ended before the answer was complete.');
  return assembly.completion();
}
