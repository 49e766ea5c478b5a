import type { EventSourceMessage } from 'eventsource-parser';
import type { Agent, ReplyPaths } from '@greenroom/definitions';
import { asText, isObject, keysOf, parsePartial, valuesAt, type Json, type JsonObject } from '@greenroom/json';
import { excerpt, CallError, type Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import type { Act, AttemptEvent } from '../connector.ts';
import { say } from '../acts.ts';
import { isEventStream, parseJson, readEvents, unparsable } from '../service/bodies.ts';
import { isAboutTools, isThinking, isToolResult, kindOf, Leftovers, named, roleOf } from '../service/leftovers.ts';
import { reportedInReply } from '../service/reports.ts';
import { MOST_STEPS, TOO_MANY_STEPS } from '../service/steps.ts';
import { spoken, thought } from '../speech.ts';
import { finishGaps, troubleIn } from './ending.ts';
import { MisplacedReports } from './misplaced-reports.ts';
import { streamEndOf } from './stream-end.ts';

/** Greenroom's own protocol is one more set of paths. */
export const NATIVE: ReplyPaths = {
  text: 'messages[*].text',
  sessionId: 'sessionId',
  specialist: 'specialist',
  handoff: 'handoff',
  knowledge: 'knowledge',
  endpointCalls: 'endpointCalls',
  end: 'end',
  wholeMessages: true,
};

export interface Read {
  acts: Act[];
  closes?: boolean;
  sessionId?: Json;
  /** Its stream ended in `[DONE]`. */
  endsInDone?: boolean;
  /** Why the reply cannot stand. Its acts are evidence all the same. */
  failure?: CallError;
}

export interface Reading {
  agent: Agent;
  history: readonly AttemptEvent[];
  redactor: Redactor;
  /** An API that has ended one stream in `[DONE]` ends them all so, and a stream without it was cut. */
  expectsDone?: boolean;
}

const NATIVE_THOUGHTS = ['thinking', 'reasoning'];

const allAt = (value: Json, path?: string): Json[] => (path ? valuesAt(value, path) : []);

const OTHER_ROLES = /^(user|human|customer|system|developer)$/i;

/** A text at the path. */
interface Found {
  text: string;
  /** The objects on the way to it, which may mark it as thinking or as someone else's. */
  holders: JsonObject[];
}

const otherRoleOf = ({ holders }: Found) => holders.map(roleOf).find((role) => OTHER_ROLES.test(role));

/** No whole message stops or starts at the space between two words, or inside a block of thinking. */
const continues = (before: string, after: string): boolean =>
  /[^\s.!?…]( \0|\0 )/.test(`${before.slice(-2)}\0${after.slice(0, 1)}`) ||
  before.lastIndexOf('<think>') > before.lastIndexOf('</think>');

/** Gathers the parts of one reply: its JSON body, or each event of its stream. No parsed part is kept. */
class ReplyReader {
  private readonly paths: ReplyPaths;
  private readonly textKeys: string[];
  private readonly leftovers: Leftovers;
  private readonly misplaced: MisplacedReports;
  private readonly read: Read = { acts: [] };
  /** A stream may repeat its reports with every piece of text. */
  private readonly reports = new Set<string>();
  private readonly samples: string[] = [];
  /** A sign that the reply is not whole, until more text follows. With an `error`, the call failed. */
  private trouble?: { gap: Act; error?: string };
  private lastText?: string;
  private inPieces: boolean;
  private hasPlaceForText = false;
  private hasWantedEvent = false;
  private eventWithText?: string;

  constructor(
    private readonly reading: Reading,
    isStream: boolean,
  ) {
    const { agent, history } = reading;
    this.paths = agent.reply ?? NATIVE;
    const { text, event: _, lastEvent: __, wholeMessages, toolCalls: ___, ...others } = this.paths;
    this.textKeys = keysOf(text);
    const readKeys = Object.values(others).flatMap((path) => keysOf(path ?? '').slice(0, 1));
    this.leftovers = new Leftovers(
      agent,
      history,
      readKeys.filter((key) => !this.textKeys.includes(key)),
    );
    this.misplaced = new MisplacedReports(agent, this.paths);
    this.inPieces = isStream && !wholeMessages;
  }

  addBody(body: string): void {
    this.add(this.valueOf(body, true), true);
  }

  addEvent({ event = 'message', data }: EventSourceMessage): void {
    const { text, event: wanted } = this.paths;
    if (event === 'error')
      this.fail(new CallError('transient', `Its stream reported an error: "${this.quote(data)}".`));
    if (event === 'error' || this.leftovers.ignores(event)) return;
    const isWanted = event === (wanted ?? 'message');
    this.hasWantedEvent ||= isWanted;
    // Only an unnamed event, or one that is named as holding text, must be JSON: a ping need not be.
    const value = this.valueOf(data, isWanted);
    if (!isWanted && isThinking(event)) return this.textsIn(value).forEach((one) => this.push(thought(one.text)));
    this.add(value, isWanted || (!wanted && text !== '$' && !isAboutTools(event)), event);
  }

  fail(failure?: CallError): void {
    this.read.failure ??= failure;
  }

  finish(): Read {
    const { read, trouble } = this;
    if (trouble?.error) this.fail(new CallError('transient', `It reported an error: "${trouble.error}".`));
    else if (trouble) this.report([trouble.gap]);
    if (this.paths.event && !this.hasWantedEvent && this.eventWithText) {
      const message = `Its stream has no event named \`${this.paths.event}\`, but has text in ${named(this.eventWithText)}. Change \`reply.event\`.`;
      this.fail(new CallError('misbehaviour', message));
    }
    const answered = read.closes ?? read.acts.some(({ kind }) => kind === 'say' || kind === 'handoff');
    if (!answered && this.samples.length && !this.hasPlaceForText) this.fail(this.wrongPath());
    const gathered = this.joined();
    const gaps = [...this.leftovers.gaps(gathered), ...this.misplaced.gaps(gathered, this.reading.history)];
    return { ...read, acts: [...gaps, ...gathered.flatMap((act) => (act.kind === 'say' ? spoken(act.text) : act))] };
  }

  private valueOf(body: string, mustBeJson: boolean): Json {
    if (this.paths.text === '$' && mustBeJson) return body;
    const value = parseJson(body);
    if (value !== undefined) return value;
    if (!mustBeJson && !/^\s*[[{]/.test(body)) return body;
    if (!this.read.failure) this.fail(unparsable(body, this.reading.redactor));
    return parsePartial(body) ?? null;
  }

  private add(value: Json, holdsText: boolean, event?: string): void {
    const { paths, read } = this;
    if (this.samples.length < 5) this.samples.push(asText(value));
    if (paths === NATIVE)
      for (const text of NATIVE_THOUGHTS.flatMap((key) => allAt(value, key)))
        if (text && typeof text === 'string') this.push(thought(text));
    for (const endpointCalls of allAt(value, paths.endpointCalls)) this.report(reportedInReply({ endpointCalls }));
    for (const specialist of allAt(value, paths.specialist)) this.report(reportedInReply({ specialist }));
    this.report(reportedInReply({ knowledge: allAt(value, paths.knowledge).flat() }));
    const found = isAboutTools(value) ? [] : this.textsIn(value);
    const texts = found.filter((one) => !otherRoleOf(one));
    this.leftovers.wereRead(holdsText ? texts.map(({ text }) => text) : []);
    if (holdsText) this.addTexts(value, texts);
    else if (texts.length && event !== paths.lastEvent) this.eventWithText ??= event;
    const isError = this.noteEnding(value, holdsText ? texts : [], event);
    for (const handoff of allAt(value, paths.handoff)) this.report(reportedInReply({ handoff }));
    read.sessionId = allAt(value, paths.sessionId)[0] ?? read.sessionId;
    if (allAt(value, paths.end)[0] === true) read.closes = true;
    this.misplaced.search(value);
    if (isError) return this.leftovers.findCalls(value);
    for (const one of found) {
      const role = otherRoleOf(one);
      if (role) this.leftovers.findWords({ role, text: one.text }, `a message with the role ${named(role)}`);
    }
    if (event === undefined || holdsText) return this.findLeftovers(value, found.length > 0, event);
    this.leftovers.findInEvent(event, value);
    for (const { text } of texts)
      if (paths.text !== '$' && event !== paths.lastEvent) this.leftovers.findInEvent(event, { text });
  }

  /** Returns whether the part is only an error. Beside a text, an error leaves it open whether that text is whole. */
  private noteEnding(value: Json, texts: Found[], event?: string): boolean {
    const holders = [...new Set(texts.flatMap((one) => one.holders))];
    const part = { value, event, holders, ignores: this.leftovers.ignores };
    this.report(finishGaps(part));
    const trouble = troubleIn(part);
    if (!trouble) return false;
    const isError = trouble.isFailure && !texts.some(({ text }) => text.trim());
    this.trouble = { gap: trouble.gap, error: isError ? this.quote(asText(value)) : this.trouble?.error };
    return isError;
  }

  private textsIn(value: Json): Found[] {
    const walk = (inner: Json, depth: number, holders: JsonObject[]): Found[] => {
      const key = this.textKeys[depth];
      if (key === undefined) return typeof inner === 'object' ? [] : [{ text: String(inner), holders }];
      if (!isObject(inner) && !Array.isArray(inner)) return [];
      if (isObject(inner) && (this.leftovers.ignores(kindOf(inner)) || isToolResult(inner))) return [];
      const withInner = isObject(inner) ? [...holders, inner] : holders;
      return valuesAt(inner, [key]).flatMap((next) => walk(next, depth + 1, withInner));
    };
    return walk(value, 0, []);
  }

  private addTexts(value: Json, texts: Found[]): void {
    const found = valuesAt(value, this.textKeys);
    if (found.some((one) => one !== null && typeof one === 'object')) this.fail(this.wrongPath());
    // An empty list or a null at the path is an empty reply. Nothing at all there is a wrong path.
    const star = this.textKeys.indexOf('*');
    const list = star < 0 ? undefined : valuesAt(value, this.textKeys.slice(0, star))[0];
    this.hasPlaceForText ||= Array.isArray(list) && !list.length ? true : found.length > 0;
    for (const [index, { text, holders }] of texts.entries()) {
      const thinks = holders.some(isThinking);
      this.push(thinks ? thought(text) : say(text));
      if (thinks || !text) continue;
      // An agent that goes on after an error, such as a tool's, has dealt with it.
      if (text.trim()) this.trouble = undefined;
      if (!index && this.lastText !== undefined) this.inPieces ||= continues(this.lastText, text);
      this.lastText = text;
    }
  }

  /**
   * Every field of a native reply is meant for Greenroom. Beside a mapped text, other fields are the API's own; what
   * matters there is an event or a list's item that the path finds nothing in, or that its `[0]` passes over.
   */
  private findLeftovers(value: Json, hasText: boolean, event?: string): void {
    const { leftovers, textKeys } = this;
    const place = `an item that \`${this.paths.text}\` passes over`;
    leftovers.findCalls(value);
    if (this.paths === NATIVE || !hasText) leftovers.findWords(value);
    if (event !== undefined && event !== 'message' && !hasText && typeof value === 'string')
      leftovers.findInEvent(event, value);
    for (const [depth, key] of textKeys.entries()) {
      if (key !== '*' && key !== '0') continue;
      const rest = textKeys.slice(depth + 1);
      for (const list of valuesAt(value, textKeys.slice(0, depth))) {
        for (const [index, item] of valuesAt(list, ['*']).entries()) {
          const texts = valuesAt(item, rest).filter((text) => text !== null);
          if (!texts.length) leftovers.findInItem(item, place, this.paths === NATIVE);
          else if (key === '0' && index && !isThinking(item)) leftovers.findInItem(texts, place, false);
        }
      }
    }
  }

  private report(acts: Act[]): void {
    for (const act of acts) {
      // A handoff deals with an error too, but does not finish a text that the error may have cut.
      if (act.kind === 'handoff' && this.trouble)
        this.trouble = this.lastText === undefined ? undefined : { gap: this.trouble.gap };
      if (this.reports.size < this.reports.add(JSON.stringify(act)).size) this.push(act);
    }
  }

  private push(act: Act): void {
    const { acts } = this.read;
    const last = acts.at(-1);
    const joins = act.kind === 'thought' || (act.kind === 'say' && this.inPieces);
    if (joins && last?.kind === act.kind) last.text += act.text;
    else if (acts.length < MOST_STEPS) acts.push(act);
    else if (acts.length === MOST_STEPS) acts.push(TOO_MANY_STEPS);
  }

  /** The pieces of a stream are one message, whatever came between them. */
  private joined(): Act[] {
    const { acts } = this.read;
    if (!this.inPieces) return acts;
    const pieces = acts.filter((act) => act.kind === 'say');
    const message = say(pieces.map(({ text }) => text).join(''));
    return acts.flatMap((act) => (act.kind !== 'say' ? act : act === pieces[0] ? message : []));
  }

  private quote(text: string): string {
    return excerpt(text, this.reading.redactor);
  }

  private wrongPath(): CallError {
    const advice = this.paths === NATIVE ? 'Answer {"messages":[{"text":"..."}]}, or set' : 'Change';
    const got = this.quote(this.samples.join(' '));
    const message = `The reply has no text at \`${this.paths.text}\`. ${advice} \`reply.text\`. The reply: ${got}`;
    return new CallError('misbehaviour', message);
  }
}

/** A gateway's refusal or error page is not the agent's, although a path such as `message` or `$` would find text in it. */
function isAgentsOwn({ status }: OutboundResponse, { reply }: Agent): boolean {
  if (status === 401 || status === 429) return false;
  if (status < 300 || status === 500 || !reply) return true;
  return status > 500 && reply.text !== '$';
}

/** Reads a whole reply, or what there is of one that failed. */
export function readReply(response: OutboundResponse, reading: Reading): Read {
  if (!isAgentsOwn(response, reading.agent)) return { acts: [] };
  const reader = new ReplyReader(reading, isEventStream(response));
  if (!isEventStream(response)) {
    reader.addBody(response.text);
    return reader.finish();
  }
  const { lastEvent } = reading.agent.reply ?? {};
  const { events, failure } = readEvents(response.text, lastEvent);
  const end = streamEndOf(events, response, lastEvent, reading.expectsDone);
  reader.fail(failure);
  for (const event of events) if (!end.isMarker(event)) reader.addEvent(event);
  reader.fail(end.failure);
  const read = reader.finish();
  return { ...read, acts: [...end.gaps, ...read.acts], endsInDone: end.endsInDone };
}

export function readSessionId(
  { text }: OutboundResponse,
  path: string | undefined,
  redactor: Redactor,
): Json | undefined {
  const [sessionId] = allAt(parseJson(text) ?? null, path);
  if (!path || sessionId != null) return sessionId;
  throw new CallError('misbehaviour', `The new session has no id at \`${path}\`: ${excerpt(text, redactor)}`);
}
