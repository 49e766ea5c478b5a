import type { EventSourceMessage } from 'eventsource-parser';
import type { Agent, ReplyPaths } from '@greenroom/definitions';
import { asText, isObject, keysOf, parsePartial, valuesAt, type Json, type JsonObject } from '@greenroom/json';
import { ancestorsOf, leadingKeysOf, PathError, PathFinder, type Match } from '@greenroom/json-path';
import { excerpt, CallError, type Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import type { Act, AttemptEvent } from '../connector.ts';
import { say } from '../acts.ts';
import { isEventStream, parseJson, readEvents, unparsable } from '../service/bodies.ts';
import { isDisplay } from '../service/buttons.ts';
import { isAboutTools, isThinking, isToolResult, kindOf, Leftovers, named, roleOf } from '../service/leftovers.ts';
import { reportedInReply } from '../service/reports.ts';
import { settle, type Step } from '../service/seen-calls.ts';
import { MOST_STEPS, TOO_MANY_STEPS } from '../service/steps.ts';
import { spoken, thought } from '../speech.ts';
import { CallReader } from './call-reader.ts';
import { displaysIn } from './displays.ts';
import { finishGaps, troubleIn } from './ending.ts';
import { MisplacedReports } from './misplaced-reports.ts';
import { inListOrder, passedOver, type Placed } from './places.ts';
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
  toolCalls: { path: 'toolCalls', id: 'id' },
};

export interface Read {
  acts: Act[];
  closes?: boolean;
  sessionId?: Json;
  /** A native reply had `toolCalls`, even if empty. */
  listsCalls?: boolean;
  /** Its stream ended in `[DONE]`. */
  endsInDone?: boolean;
  /** Why the reply cannot stand. Its acts are evidence all the same. */
  failure?: CallError;
}

export interface Reading {
  agent: Agent;
  history: readonly AttemptEvent[];
  /** How long the history was when the turn was sent. Later calls came through the tool endpoint during it. */
  sentAt?: number;
  redactor: Redactor;
  /** It only says that the reply is under way, so it need hold no text, and its other words are a status. */
  isInterim?: boolean;
  /** An API that has ended one stream in `[DONE]` ends them all so, and a stream without it was cut. */
  expectsDone?: boolean;
}

const NATIVE_THOUGHTS = ['thinking', 'reasoning'];

const OTHER_ROLES = /^(user|human|customer|system|developer)$/i;

/** A text at the path. */
interface Found extends Pick<Match, 'location'> {
  text: string;
  /** The objects on the way to it, which may mark it as thinking or as someone else's. */
  holders: JsonObject[];
}

const isText = (step: Step): step is Act & { kind: 'say'; card?: undefined } =>
  'kind' in step && step.kind === 'say' && !isDisplay(step);

const otherRoleOf = ({ holders }: Found) => holders.map(roleOf).find((role) => OTHER_ROLES.test(role));

/** No whole message stops or starts at the space between two words, or inside a block of thinking. */
const continues = (before: string, after: string): boolean =>
  /[^\s.!?…]( \0|\0 )/.test(`${before.slice(-2)}\0${after.slice(0, 1)}`) ||
  before.lastIndexOf('<think>') > before.lastIndexOf('</think>');

/** A field that a path reads all of. One that it only filters may hold other things. */
const wholeFieldOf = (path = ''): string[] => (/[?:]|\.\./.test(path) ? [] : leadingKeysOf(path).slice(0, 1));

/** Gathers the parts of one reply: its JSON body, or each event of its stream. No parsed part is kept. */
export class ReplyReader {
  private readonly paths: ReplyPaths;
  private readonly finder = new PathFinder();
  /** The keys of the list that holds the texts, if there is one. */
  private readonly listKeys?: string[];
  private readonly calls?: CallReader;
  private readonly leftovers: Leftovers;
  private readonly misplaced: MisplacedReports;
  private readonly read: Omit<Read, 'acts'> = {};
  private readonly steps: Step[] = [];
  /** A stream may repeat its reports with every piece of text. */
  private readonly reports = new Set<string>();
  private readonly samples: string[] = [];
  /** A sign that the reply is not whole, until more text follows. With an `error`, the call failed. */
  private trouble?: { gap: Act; error?: string };
  private lastText?: string;
  private lastRoute?: string;
  private hasSpoken = false;
  private inPieces: boolean;
  private hasPlaceForText = false;
  private hasWantedEvent = false;
  private eventWithText?: string;

  constructor(
    private readonly reading: Reading,
    private readonly isStream: boolean,
  ) {
    const { agent, history } = reading;
    this.paths = agent.reply ?? NATIVE;
    const { text, sessionId, specialist, handoff, knowledge, endpointCalls, end, wholeMessages, toolCalls } =
      this.paths;
    const leadingKeys = leadingKeysOf(text);
    if (leadingKeys.length < keysOf(text).length) this.listKeys = leadingKeys;
    if (toolCalls && !agent.ignore?.includes(toolCalls.path))
      this.calls = new CallReader(agent, toolCalls, this.finder);
    const readKeys = [sessionId, specialist, handoff, knowledge, endpointCalls, end].flatMap((path) =>
      wholeFieldOf(path),
    );
    this.leftovers = new Leftovers(
      agent,
      history,
      readKeys.filter((key) => !keysOf(text).includes(key)),
      this.calls?.taken,
    );
    this.misplaced = new MisplacedReports(agent, this.paths);
    this.inPieces = isStream && !wholeMessages;
  }

  /** The agent has said something, handed off or closed the conversation. */
  get hasAnswered(): boolean {
    return this.read.closes ?? this.hasSpoken;
  }

  get hasFailed(): boolean {
    return Boolean(this.read.failure ?? this.trouble?.error);
  }

  addBody(body: string): void {
    this.withinLimits(body, () =>
      this.add(this.valueOf(body, !this.reading.isInterim || this.paths.text === '$'), true),
    );
  }

  addEvent({ event: sent = 'message', data }: EventSourceMessage): void {
    const { text, event: wanted } = this.paths;
    // Many streams leave their events unnamed, and have the type in the data.
    const event = (sent === 'message' && wanted && wanted !== sent && kindOf(parseJson(data))) || sent;
    if (event === 'error')
      this.fail(new CallError('transient', `Its stream reported an error: "${this.quote(data)}".`));
    if (event === 'error' || this.leftovers.ignores(event)) return;
    const isWanted = event === (wanted ?? 'message');
    this.hasWantedEvent ||= isWanted;
    // Only an unnamed event, or one that is named as holding text, must be JSON: a ping need not be.
    const value = this.valueOf(data, isWanted);
    this.withinLimits(data, () => {
      if (isWanted || !isThinking(event))
        return this.add(value, isWanted || (!wanted && text !== '$' && !isAboutTools(event)), event);
      for (const one of this.textsAt(value, this.find(value, text))) this.push(thought(one.text));
      for (const { call } of this.calls?.add(value, true) ?? []) this.push(call);
    });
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
    if (!this.hasAnswered && this.samples.length && !this.hasPlaceForText && !this.reading.isInterim)
      this.fail(this.wrongPath());
    const { agent, history, sentAt = history.length, redactor } = this.reading;
    const callGaps = this.calls?.finish() ?? [];
    const { acts } = settle(this.steps, { agent, redactor, meanwhile: history.slice(sentAt), keepsOpen: () => false });
    const gathered = this.joined(acts);
    const gaps = [...callGaps, ...this.leftovers.gaps(gathered), ...this.misplaced.gaps(gathered, history)];
    return { ...read, acts: [...gaps, ...gathered.flatMap((act) => (isText(act) ? spoken(act.text) : act))] };
  }

  private withinLimits(part: string, add: () => void): void {
    this.finder.allowFor(part);
    try {
      add();
    } catch (error) {
      if (!(error instanceof PathError)) throw error;
      this.fail(new CallError('misbehaviour', error.message));
    }
  }

  private find(value: Json, path?: string): Match[] {
    return this.finder.find(value, path, this.isStream);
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
    const allAt = (path?: string) => this.find(value, path).map((match) => match.value);
    if (paths === NATIVE) {
      for (const text of NATIVE_THOUGHTS.flatMap((key) => allAt(key)))
        if (text && typeof text === 'string') this.push(thought(text));
      if (isObject(value) && Array.isArray(value.toolCalls)) read.listsCalls = true;
    }
    for (const endpointCalls of allAt(paths.endpointCalls)) this.report(reportedInReply({ endpointCalls }));
    const [routes, knowledge] = [this.find(value, paths.specialist), allAt(paths.knowledge).flat()];
    const matches = this.find(value, paths.text);
    const found = isAboutTools(value) ? [] : this.textsAt(value, matches);
    const texts = found.filter((one) => !otherRoleOf(one));
    const said = holdsText ? texts : [];
    this.leftovers.wereRead([...said.map(({ text }) => text), ...routes.map((route) => asText(route.value))]);
    if (holdsText) this.notePlace(value, matches);
    else if (texts.length && event !== paths.lastEvent) this.eventWithText ??= event;
    const displays = displaysIn(value, this.reading.agent, this.leftovers, (path) => this.find(value, path));
    const placed: Placed<() => void>[] = [
      ...routes.map(({ value: specialist, location }) => ({
        location,
        item: () => this.report(reportedInReply({ specialist })),
      })),
      { location: [], item: () => this.report(reportedInReply({ knowledge })) },
      ...(this.calls?.add(value, this.isStream) ?? []).map(({ call, location }) => ({
        location,
        item: () => this.push(call),
      })),
      ...said.map((one, index) => ({ location: one.location, item: () => this.addText(one, index === 0) })),
      ...displays.map(({ location, item }) => ({ location, item: () => this.report(item) })),
    ];
    for (const record of inListOrder(placed)) record();
    const isError = this.noteEnding(value, said, event);
    for (const handoff of allAt(paths.handoff)) this.report(reportedInReply({ handoff }));
    read.sessionId = allAt(paths.sessionId)[0] ?? read.sessionId;
    if (allAt(paths.end)[0] === true) read.closes = true;
    this.misplaced.search(value, (path) => allAt(path).length > 0);
    if (isError) return this.leftovers.findCalls(value);
    for (const one of found) {
      const role = otherRoleOf(one);
      if (role) this.leftovers.findWords({ role, text: one.text }, `a message with the role ${named(role)}`);
    }
    if (event === undefined || holdsText) return this.findLeftovers(value, matches, found.length > 0, event);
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

  private textsAt(value: Json, matches: Match[]): Found[] {
    return matches.flatMap((match) => {
      if (typeof match.value === 'object') return [];
      const holders = ancestorsOf(value, match).filter(isObject);
      const isSkipped = holders.some((holder) => this.leftovers.ignores(kindOf(holder)) || isToolResult(holder));
      return isSkipped ? [] : { text: String(match.value), holders, location: match.location };
    });
  }

  private listIn(value: Json): Json | undefined {
    return this.listKeys && valuesAt(value, this.listKeys)[0];
  }

  /** An empty list, a null at the path, or a list with nothing for its filter is an empty reply. Else the path is wrong. */
  private notePlace(value: Json, matches: Match[]): void {
    if (matches.some((match) => match.value !== null && typeof match.value === 'object')) this.fail(this.wrongPath());
    const list = this.listIn(value);
    const { text } = this.paths;
    const isEmpty = Array.isArray(list) && (text.includes('?') || (!list.length && /[*:]|-\d/.test(text)));
    this.hasPlaceForText ||= isEmpty || matches.length > 0;
  }

  private addText({ text, holders }: Found, isFirstOfPart: boolean): void {
    const thinks = holders.some(isThinking);
    this.push(thinks ? thought(text) : say(text));
    if (thinks || !text) return;
    // An agent that goes on after an error, such as a tool's, has dealt with it.
    if (text.trim()) this.trouble = undefined;
    if (isFirstOfPart && this.lastText !== undefined) this.inPieces ||= continues(this.lastText, text);
    this.lastText = text;
  }

  /**
   * Every field of a native reply is meant for Greenroom. Beside a mapped text, other fields are the API's own; what
   * matters there is an event or a list's item that the path finds nothing in, or that it passes over.
   */
  private findLeftovers(value: Json, matches: Match[], hasText: boolean, event?: string): void {
    const { leftovers } = this;
    const isNative = this.paths === NATIVE;
    leftovers.findCalls(value);
    if (hasText ? isNative : !this.reading.isInterim) leftovers.findWords(value);
    if (event !== undefined && event !== 'message' && !hasText && typeof value === 'string')
      leftovers.findInEvent(event, value);
    const place = `an item that \`${this.paths.text}\` passes over`;
    for (const item of passedOver(value, this.paths.text, matches, this.listIn(value)))
      leftovers.findInItem(item, place, isNative);
  }

  private report(acts: Act[]): void {
    for (const act of acts) {
      // A handoff deals with an error too, but does not finish a text that the error may have cut.
      if (act.kind === 'handoff' && this.trouble)
        this.trouble = this.lastText === undefined ? undefined : { gap: this.trouble.gap };
      // A conversation may go back to an earlier specialist.
      const isNew =
        act.kind === 'route'
          ? act.specialist !== this.lastRoute
          : this.reports.size < this.reports.add(JSON.stringify(act)).size;
      if (act.kind === 'route') this.lastRoute = act.specialist;
      if (isNew) this.push(act);
    }
  }

  private push(step: Step): void {
    const { steps } = this;
    const last = steps.at(-1);
    if ('kind' in step) {
      this.hasSpoken ||= step.kind === 'say' || step.kind === 'handoff';
      const joins = step.kind === 'thought' || (this.inPieces && isText(step) && last && isText(last));
      if (joins && last && 'kind' in last && last.kind === step.kind) return void (last.text += step.text);
    }
    if (steps.length < MOST_STEPS) steps.push(step);
    else if (steps.length === MOST_STEPS) steps.push(TOO_MANY_STEPS);
  }

  /** The pieces of a stream are one message, whatever came between them, unless that was a call. */
  private joined(acts: Act[]): Act[] {
    if (!this.inPieces) return acts;
    let message: (Act & { kind: 'say' }) | undefined;
    return acts.flatMap((act): Act | Act[] => {
      if (act.kind === 'tool') message = undefined;
      if (!isText(act)) return act;
      if (!message) return (message = { ...act });
      message.text += act.text;
      return [];
    });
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
  // Where the body is the text, that of an answer which is under way is only a status.
  const isStatus = reading.isInterim && response.status === 202 && reading.agent.reply?.text === '$';
  if (isStatus || !isAgentsOwn(response, reading.agent)) return { acts: [] };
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

/** The first value at a path in a JSON body. A filter at the start of the path tests the body itself. */
export function valueIn({ text }: OutboundResponse, path: string | undefined): Json | undefined {
  try {
    return new PathFinder().find(parseJson(text) ?? null, path, true)[0]?.value;
  } catch (error) {
    throw error instanceof PathError ? new CallError('misbehaviour', error.message) : error;
  }
}

export function readSessionId(
  response: OutboundResponse,
  path: string | undefined,
  redactor: Redactor,
): Json | undefined {
  const sessionId = valueIn(response, path);
  if (!path || sessionId != null) return sessionId;
  throw new CallError('misbehaviour', `The new session has no id at \`${path}\`: ${excerpt(response.text, redactor)}`);
}
