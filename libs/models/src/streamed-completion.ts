import { isObject, type Json, type JsonObject } from '@greenroom/json';
import type { Completion } from './chat.ts';
import { holdsProse, readEvents, ValueBudget } from './event-stream.ts';

/** These arrive in pieces. Any other text is a label, which some servers repeat in every chunk. */
const PIECEWISE = new Set(
  'content refusal arguments input reasoning reasoning_content text thinking summary transcript'.split(' '),
);
/** Parts of a list that come one for each token. */
const CONTINUED = new Set<Json | undefined>(['text', 'thinking', 'reasoning.text', 'reasoning.summary']);
const OTHER_ROLES = new Set<Json | undefined>(['tool', 'function', 'user', 'system']);

const fields = () => Object.create(null) as JsonObject;
const objectOr = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const asParts = (content: Json): Json[] =>
  Array.isArray(content) ? content : content === '' ? [] : [{ type: 'text', text: content }];

const continues = (last: JsonObject, part: JsonObject): boolean =>
  CONTINUED.has(part.type) &&
  part.type === last.type &&
  part.index === last.index &&
  part.thought === last.thought &&
  !last.signature;

/** Some servers give every call the same index, or none. */
function startsAnother(call: JsonObject, piece: JsonObject): boolean {
  const [held, { name }] = [objectOr(call.function ?? call.custom), objectOr(piece.function ?? piece.custom)];
  if (!name || !held.name) return false;
  return piece.id && call.id ? piece.id !== call.id : Boolean(held.arguments) && name !== held.name;
}

/** The SDK's own assembly refuses what compatible servers send, such as tool calls with no index. */
class Assembly {
  private finishReason?: string;
  private readonly head: Omit<Completion, 'choices'> = {};
  private readonly message = fields();
  private readonly calls: JsonObject[] = [];
  private readonly callAt = new Map<Json | undefined, JsonObject>();
  private readonly budget = new ValueBudget();
  private hasOtherChoices = false;

  add(chunk: JsonObject): void {
    const { id, model, choices, usage, error } = chunk;
    // Groq has its own place for the usage, and for why a stream was stopped early.
    const groq = objectOr(chunk.x_groq);
    const { head } = this;
    // Azure's first chunk has an empty id and model.
    head.id ||= id;
    head.model ||= model;
    head.usage = (usage ?? groq.usage ?? head.usage) as Completion['usage'];
    head.error ||= error ?? groq.error;
    if (!Array.isArray(choices)) head.hasUnreadEvents ||= !error && holdsProse(chunk);
    else for (const choice of choices) this.addChoice(objectOr(choice));
  }

  /** A stream that was closed in order, but gave no finish reason, has the reason `missing`. */
  completion(isDone = false): Completion {
    const message = { ...this.message, role: 'assistant', tool_calls: this.calls };
    const first = { message, finish_reason: this.finishReason ?? 'missing' };
    const isCut = !isDone && !this.finishReason;
    return { ...this.head, isCut, choices: this.hasOtherChoices ? [first, {}] : [first] };
  }

  private addChoice({ index, delta, message, text, finish_reason: reason, error }: JsonObject): void {
    this.head.error ||= error;
    if (Number(index)) {
      this.hasOtherChoices = true;
      return;
    }
    // A proxy may follow the provider's `length` with a `stop` of its own.
    if (typeof reason === 'string' && reason && (reason !== 'stop' || !this.finishReason)) this.finishReason = reason;
    const { tool_calls: calls, role, ...rest } = objectOr(delta ?? message);
    if (OTHER_ROLES.has(role) || typeof delta === 'string' || (text && !rest.content)) this.head.hasUnreadEvents = true;
    if (!OTHER_ROLES.has(role)) this.merge(this.message, rest);
    for (const call of [calls ?? []].flat()) this.addCall(objectOr(call));
  }

  private addCall({ index, ...piece }: JsonObject): void {
    let call = this.callAt.get(index);
    if (!call || startsAnother(call, piece)) {
      this.budget.spend(piece);
      this.calls.push((call = fields()));
      this.callAt.set(index, call);
    }
    this.merge(call, piece);
  }

  private merge(whole: JsonObject, delta: JsonObject): JsonObject {
    for (const [key, piece] of Object.entries(delta)) {
      if (whole[key] === undefined) this.budget.spend(key);
      whole[key] = this.joined(key, whole[key], piece);
    }
    return whole;
  }

  private joined(key: string, held: Json | undefined, piece: Json): Json {
    if (held != null && (piece === null || piece === '')) return held;
    if (typeof held === 'string' && typeof piece === 'string') {
      // A tool's name may be repeated, or come in pieces.
      return PIECEWISE.has(key) || (key === 'name' && !piece.startsWith(held)) ? held + piece : piece;
    }
    // Mistral sends its thinking as a list of parts, and then goes on with plain text.
    if (Array.isArray(piece) || Array.isArray(held)) return this.append(asParts(held ?? []), asParts(piece));
    if (held && PIECEWISE.has(key) && typeof held !== typeof piece) this.head.hasUnreadEvents = true;
    return isObject(piece) ? this.merge(isObject(held) ? held : fields(), piece) : piece;
  }

  private append(held: Json[], parts: Json[]): Json[] {
    for (const part of parts) {
      const last = held.at(-1);
      if (isObject(last) && isObject(part) && continues(last, part)) this.merge(last, part);
      else {
        this.budget.spend(part);
        held.push(isObject(part) ? Object.assign(fields(), part) : part);
      }
    }
    return held;
  }
}

export function assembleStream(text: string): Completion {
  const assembly = new Assembly();
  const { isDone, isCut, malformed } = readEvents(text, (chunk) => assembly.add(chunk));
  const completion = assembly.completion(isDone);
  return { ...completion, isCut: isCut ?? completion.isCut, malformed };
}
