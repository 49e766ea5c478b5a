// What a reply holds beside the parts that its protocol or mapping names. Ids, numbers and flags are harmless. Words
// that the customer may see, and anything shaped like a tool call, are gaps unless they are on record some other way.
import type { Agent } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import { gap } from '../acts.ts';
import type { Act, AttemptEvent } from '../connector.ts';
import { callsIn, covers, inputOf, type SeenCall } from './seen-calls.ts';
import { PROSE, repeating, SplitWords } from './split-words.ts';

const THINKING = /think|thought|reasoning/i;
const ABOUT_TOOLS = /tool|function.?(call|response|result)/i;
const TOOL_RESULT = /^(tool|function)([_-]?(result|response|output))?$/i;
const CALL_KEY =
  /^((tool|function)s?_?(calls?|uses?|invocations?|used|called|invoked|executed)|(used|called|invoked|executed)_?(tool|function)s?)$/i;
/** A guardrail's result has a name and an input too, but it only judges a message. */
const GUARDRAILS = /guardrail/i;
const TEXT_KEY = /^(text|content|messages?|delta|answer|reply|markdown|html|speech|title|label|caption)$/i;
const NOT_SPEECH = /^(meta|metadata|usage|debug|errors?|model|status|type|role|ping|heartbeat|keep.?alive)$/i;
/** What an answer rests on. Like `knowledge`, these are a document's words and not the agent's. */
const SOURCES = /^(sources|citations?|references|source.?(documents?|url)|retriever_resources)$/i;
/** Dify's account of a workflow's inner steps. What the customer sees comes in other events. */
const WORKFLOW_STEP = /^(workflow_started|node_(started|finished)|iteration_(started|next|completed))$/;
const SPEAKER_KEY = /^(agent|assistant|author|bot|sender|speaker)(_?name)?$/i;
/** Up to three words, or five with capitals, and no sentence. */
const NAME = /^([^\s.,!?。]{1,20}( |$)){1,3}$|^(\p{Lu}\S{0,20}( |$)){1,5}$/u;
const ACKNOWLEDGEMENT = /^(ok|success(ful)?)$/i;
/** Searching the reply for each text is bounded. Past this many, one is taken to be unread. */
const MOST_KEPT = 200;

const typeOf = (value: Json | undefined): string =>
  isObject(value) && typeof value.type === 'string' ? value.type : '';

/** What an object calls itself. Some streams, such as Dify's, name each event inside its data. */
export const kindOf = (value: Json | undefined): string =>
  typeOf(value) || (isObject(value) && typeof value.event === 'string' ? value.event : '');

/** Who wrote a message. LangChain has this in `type`. */
export const roleOf = (value: JsonObject): string => (typeof value.role === 'string' ? value.role : typeOf(value));

export const isToolResult = (value: JsonObject): boolean => TOOL_RESULT.test(roleOf(value));

/** A value that stands for nothing, such as `"none"` or `{ "code": 0 }`. */
export function isBlank(value: Json): boolean {
  if (typeof value === 'string') return /^(none|no|false|)$/i.test(value);
  return typeof value === 'object' && value !== null ? Object.values(value).every(isBlank) : !value;
}

/** Text that has a field's usual meaning, and so is no message. */
const isLabel = (key: string, text: string): boolean =>
  SPEAKER_KEY.test(key) ? NAME.test(text) : key === 'message' && ACKNOWLEDGEMENT.test(text);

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
export function* callShapesIn(
  value: Json,
  skips: (name: string) => boolean,
  key = '',
  taken?: WeakSet<JsonObject>,
): Generator<SeenCall> {
  if (typeof value === 'string' && !isBlank(value) && CALL_KEY.test(key)) yield { id: '', name: value, arguments: '' };
  if (Array.isArray(value)) for (const item of value) yield* callShapesIn(item, skips, key, taken);
  if (!isObject(value) || skips(typeOf(value)) || taken?.has(value)) return;
  const isMarked = CALL_KEY.test(key) || isAboutTools(value) || isToolResult(value);
  const call = isMarked || !GUARDRAILS.test(key) ? callOf(value, isMarked) : undefined;
  if (call) return yield call;
  for (const [name, field] of Object.entries(value)) if (!skips(name)) yield* callShapesIn(field, skips, name, taken);
}

/** A name of the agent's choosing, fit for a message. */
export const named = (name: string): string => `\`${name.slice(0, 60).toWellFormed()}\``;

export class Leftovers {
  /** Each text, and where it was found. */
  private readonly texts = new Map<string, string>();
  private readonly calls = new Map<string, { call: SeenCall; place: string }>();
  private readonly read = new Set<string>();
  private readonly splitWords = new SplitWords();
  private lastRead = new Set<string>();
  private overflow?: string;

  /** `readKeys` are the fields that the connector reads itself, and `taken` the objects that it has read as calls. */
  constructor(
    private readonly agent: Agent,
    private readonly history: readonly AttemptEvent[],
    private readonly readKeys: readonly string[] = [],
    private readonly taken?: WeakSet<JsonObject>,
  ) {}

  readonly ignores = (name: string): boolean => this.agent.ignore?.includes(name) === true;

  /** Notes the texts of the latest body or event that have become steps, so that they are no leftovers. */
  wereRead(texts: string[]): void {
    this.lastRead = new Set(texts);
    for (const text of texts) this.read.add(text.trim());
  }

  /** Notes a text that is part of a button or a card, such as a payload. */
  wasShown(text: string): void {
    this.read.add(text.trim());
  }

  /** `place` names an event. Without it, a text is placed by its field. */
  findWords(value: Json, place?: string, key = ''): void {
    if (!this.mayBeSpeech(key)) return;
    if (typeof value === 'string') {
      const text = value.trim();
      if (this.lastRead.has(value) || isLabel(key, text)) return;
      const where = place ?? `the field ${named(key)}`;
      this.splitWords.add(value, where, key);
      if (!text || this.read.has(text) || !(TEXT_KEY.test(key) || PROSE.test(text))) return;
      if (this.texts.size < MOST_KEPT) this.texts.set(text, where);
      else if (!this.texts.has(text)) this.overflow = where;
    } else if (Array.isArray(value)) for (const item of value) this.findWords(item, place, key);
    else if (isObject(value) && this.mayBeSpeech(value)) {
      for (const [name, field] of Object.entries(value))
        this.findWords(field, place, SPEAKER_KEY.test(key) && /name$/i.test(name) ? key : name);
    }
  }

  /** For an item of a list of messages. If it `isMessage` for certain, any text counts that is not its id or kind. */
  findInItem(item: Json, place: string, isMessage: boolean): void {
    this.findWords(item, place, 'text');
    if (!isMessage || !isObject(item) || !this.mayBeSpeech(item)) return;
    for (const [key, field] of Object.entries(item)) {
      if (typeof field === 'string' && this.mayBeSpeech(key) && !/id$/i.test(key) && !isLabel(key, field))
        this.findWords(field, place, 'text');
    }
  }

  /** Without `toolsMocked` or `reports: [tools]` no absence of a call counts, so there is nothing to protect. */
  findCalls(value: Json, place = 'a field', key = ''): void {
    const { toolsMocked, reports } = this.agent;
    if (!(toolsMocked || reports?.includes('tools')) || this.ignores(key)) return;
    for (const call of callShapesIn(value, this.skips, isAboutTools(key) ? 'toolCall' : '', this.taken)) {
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
  mayBeSpeech(what: string | JsonObject): boolean {
    if (isThinking(what) || isAboutTools(what)) return false;
    const name = typeof what === 'string' ? what : kindOf(what);
    if (SOURCES.test(name) || WORKFLOW_STEP.test(name)) return false;
    if (typeof what === 'string') return !this.skips(what) && !NOT_SPEECH.test(what);
    if (this.taken?.has(what)) return false;
    return !this.ignores(name) && !this.ignores(roleOf(what)) && !isToolResult(what) && !callOf(what, false);
  }

  private speechGaps(acts: Act[]): Act[] {
    const split = this.splitWords.texts();
    if (!this.texts.size && !split.length) return [];
    const said = acts.map((act) => (act.kind === 'say' ? act.text : '')).join('\n');
    // A reply may echo the conversation, and a stream may end with its whole text.
    for (const { data } of this.history) if ('text' in data && data.text) this.read.add(data.text.trim());
    const unread = [...this.texts].find(([text]) => !this.read.has(text) && !said.includes(text));
    const repeats = repeating(said);
    const place =
      unread?.[1] ?? this.overflow ?? split.find(({ texts }, index) => index === MOST_KEPT || !repeats(texts))?.place;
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
    const remedy = this.agent.toolsMocked
      ? 'it did not come through Greenroom. Send the tool through the tool endpoint, or set `toolsMocked: false`'
      : `it is not among the calls that were read. Have the agent list it with the others${this.agent.reply ? ', or change `reply.toolCalls`' : ''}`;
    const message = `A reply shows a call of ${named(unread.call.name)} in ${unread.place}, and ${remedy}. If it is no call, add the field or event to the agent's \`ignore\`.`;
    return [gap('unread', message, ['tools', 'routing', 'handoffs'])];
  }
}
