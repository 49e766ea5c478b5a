// What a reply holds beside the parts that its protocol or mapping names. Ids, numbers and flags are harmless. Words
// that the customer may see, and anything shaped like a tool call, are gaps unless they are on record some other way.
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import { gap } from '../acts.ts';
import type { Act, AttemptEvent } from '../connector.ts';
import { callsIn, covers, inputOf, type SeenCall } from './seen-calls.ts';

const THINKING = /think|thought|reasoning/i;
const ABOUT_TOOLS = /tool|function.?(call|response|result)/i;
const CALL_KEY = /^(tool|function)_?(calls?|uses?|invocations?)$/i;
const TEXT_KEY = /^(text|content|messages?|delta|answer|reply|markdown|html|speech|title|label|caption)$/i;
const NOT_SPEECH = /^(meta|metadata|usage|debug|errors?|model|status|type|role|ping|heartbeat|keep.?alive)$/i;
/** Two words, or letters of a script that may not put spaces between them. */
const PROSE = /\p{L}{2}[\p{P}\p{S}]{0,3}\s+[\p{P}\p{S}]{0,3}\p{L}|(?!\p{ASCII})\p{L}{2}/u;
/** Searching the reply for each text is bounded. Past this many, one is taken to be unread. */
const MOST_KEPT = 200;

const typeOf = (value: Json | undefined): string =>
  isObject(value) && typeof value.type === 'string' ? value.type : '';

/** Whether a name, or an object's `type`, marks thinking. Gemini flags such a part with `thought: true`. */
export const isThinking = (value: Json | undefined): boolean =>
  THINKING.test(typeof value === 'string' ? value : typeOf(value)) || (isObject(value) && value.thought === true);

export const isAboutTools = (value: Json | undefined): boolean =>
  ABOUT_TOOLS.test(typeof value === 'string' ? value : typeOf(value));

/** Reads the common spellings of a call. Unless its place `isMarked` as a call's, it must have inputs. */
function callOf(value: JsonObject, isMarked: boolean): SeenCall | undefined {
  const fields = isObject(value.function) ? value.function : value;
  const name = fields.name ?? fields.toolName ?? fields.tool_name ?? fields.tool;
  const input = fields.input ?? fields.arguments ?? fields.args ?? fields.tool_input;
  if (typeof name !== 'string' || !name || (input === undefined && !isMarked)) return undefined;
  return { id: asText(value.id ?? ''), name, arguments: asText(input ?? fields.parameters ?? {}) };
}

/** Everything shaped like a tool call, at any depth. */
export function* callShapesIn(value: Json, skips: (name: string) => boolean, key = ''): Generator<SeenCall> {
  if (typeof value === 'string' && value && CALL_KEY.test(key)) yield { id: '', name: value, arguments: '' };
  if (Array.isArray(value)) for (const item of value) yield* callShapesIn(item, skips, key);
  if (!isObject(value) || skips(typeOf(value))) return;
  const call = callOf(value, CALL_KEY.test(key) || isAboutTools(value));
  if (call) return yield call;
  for (const [name, field] of Object.entries(value)) if (!skips(name)) yield* callShapesIn(field, skips, name);
}

/** A name of the agent's choosing, fit for a message. */
export const named = (name: string): string => `\`${name.slice(0, 60).toWellFormed()}\``;

export class Leftovers {
  /** Each text, and where it was found. */
  private readonly texts = new Map<string, string>();
  private readonly calls = new Map<string, { call: SeenCall; place: string }>();
  private readonly read = new Set<string>();
  private overflow?: string;

  /** `readKeys` are the fields that the connector reads itself. */
  constructor(
    private readonly agent: Agent,
    private readonly history: readonly AttemptEvent[],
    private readonly readKeys: readonly string[] = [],
  ) {}

  readonly ignores = (name: string): boolean => this.agent.ignore?.includes(name) === true;

  /** Notes a text that has become a step, so that it is no leftover. */
  wasRead(text: string): void {
    this.read.add(text.trim());
  }

  /** `place` names an event. Without it, a text is placed by its field. */
  findWords(value: Json, place?: string, key = ''): void {
    if (!this.mayBeSpeech(key)) return;
    if (typeof value === 'string') {
      const text = value.trim();
      if (!text || this.read.has(text) || !(TEXT_KEY.test(key) || PROSE.test(text))) return;
      const where = place ?? `the field ${named(key)}`;
      if (this.texts.size < MOST_KEPT) this.texts.set(text, where);
      else if (!this.texts.has(text)) this.overflow = where;
    } else if (Array.isArray(value)) for (const item of value) this.findWords(item, place, key);
    else if (isObject(value) && this.mayBeSpeech(value)) {
      for (const [name, field] of Object.entries(value)) this.findWords(field, place, name);
    }
  }

  /** For an item of a list of messages. If it `isMessage` for certain, any text counts that is not its id or kind. */
  findInItem(item: Json, place: string, isMessage: boolean): void {
    this.findWords(item, place, 'text');
    if (!isMessage || !isObject(item) || !this.mayBeSpeech(item)) return;
    for (const [key, field] of Object.entries(item)) {
      if (typeof field === 'string' && this.mayBeSpeech(key) && !/id$/i.test(key)) this.findWords(field, place, 'text');
    }
  }

  /** Without `toolsMocked` no absence of a call counts, so there is nothing to protect. */
  findCalls(value: Json, place = 'a field', key = ''): void {
    if (!this.agent.toolsMocked || this.ignores(key)) return;
    for (const call of callShapesIn(value, this.skips, isAboutTools(key) ? 'toolCall' : '')) {
      if (this.calls.size <= MOST_KEPT) this.calls.set(call.name + call.arguments, { call, place });
    }
  }

  /** For an event that is not read at all. */
  findInEvent(name: string, value: Json): void {
    const place = `the event ${named(name)}`;
    this.findWords(value, place, name);
    this.findCalls(value, place, name);
  }

  /** `acts` are the reply's steps. */
  gaps(acts: Act[]): Act[] {
    return [...this.speechGaps(acts), ...this.toolGaps(acts)];
  }

  private readonly skips = (name: string): boolean => this.ignores(name) || this.readKeys.includes(name);

  /** Of a field's or an event's name, or of an object. */
  private mayBeSpeech(what: string | JsonObject): boolean {
    if (isThinking(what) || isAboutTools(what)) return false;
    return typeof what === 'string'
      ? !this.skips(what) && !NOT_SPEECH.test(what)
      : !this.ignores(typeOf(what)) && !callOf(what, false);
  }

  private speechGaps(acts: Act[]): Act[] {
    if (!this.texts.size) return [];
    const said = acts.map((act) => (act.kind === 'say' ? act.text : '')).join('\n');
    // A reply may echo the conversation, and a stream may end with its whole text.
    for (const { data } of this.history) if ('text' in data && data.text) this.wasRead(data.text);
    const unread = [...this.texts].find(([text]) => !this.read.has(text) && !said.includes(text));
    const place = unread?.[1] ?? this.overflow;
    if (!place) return [];
    const message = `A reply holds text in ${place}, which is not read as speech. If the customer sees it, make it part of a message. If not, add its name to the agent's \`ignore\`.`;
    return [gap('unread', message, ['speech'])];
  }

  private toolGaps(acts: Act[]): Act[] {
    if (!this.calls.size) return [];
    const recorded = [...callsIn(this.history), ...acts.flatMap((act) => (act.kind === 'tool' ? act.call : []))];
    // A stream may show only the start of a call's inputs.
    const isRecorded = (call: SeenCall) =>
      recorded.some(({ name, input }) => name === call.name && covers(input, inputOf(call) ?? null));
    const calls = [...this.calls.values()];
    const unread = calls.find(({ call }, index) => index === MOST_KEPT || !isRecorded(call));
    if (!unread) return [];
    const message = `A reply shows a call of ${named(unread.call.name)} in ${unread.place}, and it did not come through Greenroom. Send the tool through the tool endpoint, or set \`toolsMocked: false\`. If it is no call, add the field or event to the agent's \`ignore\`.`;
    return [gap('unread', message, ['tools', 'routing', 'handoffs'])];
  }
}
