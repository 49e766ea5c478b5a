import type { Agent, CallPaths } from '@greenroom/definitions';
import { asText, isObject, type Json, type JsonObject } from '@greenroom/json';
import type { Match, PathFinder } from '@greenroom/json-path';
import { gap } from '../acts.ts';
import type { Act } from '../connector.ts';
import { kindOf, named } from '../service/leftovers.ts';
import { ranCall, resultOf } from '../service/reported-calls.ts';
import { Rounds } from '../service/rounds.ts';
import type { SeenCall } from '../service/seen-calls.ts';
import { haveKnownOrder, inListOrder } from './places.ts';

const CALL_KIND = /^(tool|function)[_.-]?(call|use|invocation)$/i;

const unread = (message: string): Act => gap('unread', message, ['tools', 'routing', 'handoffs']);

/** A path may find each item, or the list of them. */
const itemsOf = (matches: Match[]): Match[] =>
  matches
    .flatMap((match) =>
      Array.isArray(match.value)
        ? match.value.map((value, index) => ({ value, location: [...match.location, index] }))
        : match,
    )
    .filter(({ value }) => value !== null);

interface Result {
  id?: string;
  result: SeenCall['result'];
}

/** A call or a result, as it is shown. A call that is `answered` is shown with its result. */
type Shown = { call: SeenCall; isNew: boolean; answered: boolean } | Result;

/** Finds the tool calls that one reply lists, in its body or over all its events. */
export class CallReader {
  /** The objects that were read as a call or a result. */
  readonly taken = new WeakSet<JsonObject>();
  private readonly calls: SeenCall[] = [];
  private readonly byId = new Map<string, SeenCall>();
  private readonly results: Result[] = [];
  /** In the order in which they took place, as far as the reply tells. */
  private readonly timeline: Shown[] = [];
  private isInOrder = true;
  private hasNameless = false;
  private unreadKind?: string;

  constructor(
    private readonly agent: Agent,
    private readonly paths: CallPaths,
    private readonly finder: PathFinder,
  ) {}

  /** The new calls in a body or an event, and where they are. A later part may still give their results. */
  add(part: Json, isEvent: boolean): { call: SeenCall; location: Match['location'] }[] {
    const { path, results, id, resultId = id } = this.paths;
    const calls = itemsOf(this.finder.find(part, path, isEvent)).flatMap(({ value, location }) => {
      const item = this.readCall(value);
      return item ? { item, location } : [];
    });
    const answers = itemsOf(this.finder.find(part, results, isEvent)).map(({ value, location }) => {
      if (isObject(value)) this.taken.add(value);
      const item = { id: this.idIn(value, resultId), result: resultOf(this.outcomeIn(value)) };
      this.results.push(item);
      return { item, location };
    });
    const shown = [...calls, ...answers];
    // Calls in one list and results in another do not show which came first.
    if (calls.length && answers.length && !haveKnownOrder(shown)) this.isInOrder = false;
    for (const one of inListOrder<Shown>(shown)) this.timeline.push(one);
    const found = calls.flatMap(({ item: { call, isNew }, location }) => (isNew ? { call, location } : []));
    if (this.isPromised && this.agent.reply && !this.calls.length) this.unreadKind ??= this.callKindIn(part);
    return found;
  }

  /** Gives the calls their results, and returns the gaps. */
  finish(): Act[] {
    const { calls, results, paths } = this;
    // With no ids, one missing result would give each later call another's. Their outputs then stay unknown.
    // A call that is listed without inputs may be a hook, which has no result.
    const withInputs = calls.filter((call) => call.arguments !== 'null');
    const inOrder = paths.id ? undefined : [calls, withInputs].find(({ length }) => length === results.length);
    const callOf = new Map(results.map((one, index) => [one, inOrder ? inOrder[index] : this.byId.get(one.id ?? '')]));
    for (const [{ result }, call] of callOf) if (call) call.result = result;
    if (this.isInOrder) this.markParallel(callOf);
    if (!this.isPromised && !this.agent.reply) return [];
    if (this.hasNameless) {
      const advice = this.agent.reply ? 'Change `reply.toolCalls`.' : 'Give each as `{ name, input, output }`.';
      return [unread(`A call at \`${paths.path}\` has no name at \`${paths.name ?? 'name'}\`. ${advice}`)];
    }
    if (results.length > calls.length || results.some(({ id }) => id !== undefined && !this.byId.has(id)))
      return [
        unread(`A reply has a tool's result whose call is not at \`${paths.path}\`. Change \`reply.toolCalls\`.`),
      ];
    if (!this.unreadKind || calls.length) return [];
    const message = `A reply holds a ${named(this.unreadKind)}, but \`${paths.path}\` finds no call. Change \`reply.toolCalls.path\`, or add that name to the agent's \`ignore\`.`;
    return [unread(message)];
  }

  private markParallel(callOf: Map<Result, SeenCall | undefined>): void {
    const rounds = new Rounds<SeenCall>();
    for (const shown of this.timeline) {
      if ('call' in shown && shown.isNew) rounds.asked(shown.call);
      const answered = 'call' in shown ? shown.answered && shown.call : callOf.get(shown);
      if (answered) rounds.answered(answered);
    }
  }

  private get isPromised(): boolean {
    return this.agent.reports?.includes('tools') === true;
  }

  /** A call that is shown again under its id brings the earlier one up to date. */
  private readCall(item: Json): Exclude<Shown, Result> | undefined {
    const { paths } = this;
    const name = this.fieldIn(item, paths.name ?? 'name');
    if (typeof name !== 'string' || !name) {
      this.hasNameless = true;
      return undefined;
    }
    if (isObject(item)) this.taken.add(item);
    const id = this.idIn(item, paths.id);
    const input = paths.input ? this.fieldIn(item, paths.input) : usualInputOf(item);
    const call = ranCall({ id, name, input, ...(paths.results ? {} : this.outcomeIn(item)) });
    const earlier = id === undefined ? undefined : this.byId.get(id);
    if (earlier && isSameCall(earlier, call)) {
      if (input != null) earlier.arguments = call.arguments;
      if (hasResult(call)) earlier.result = call.result;
      return { call: earlier, isNew: false, answered: hasResult(call) };
    }
    if (id !== undefined) this.byId.set(id, call);
    this.calls.push(call);
    return { call, isNew: true, answered: hasResult(call) };
  }

  private outcomeIn(item: Json) {
    const { output = 'output', error = 'error' } = this.paths;
    return { output: this.fieldIn(item, output), error: this.fieldIn(item, error) };
  }

  private idIn(item: Json, path?: string): string | undefined {
    return asText(this.fieldIn(item, path) ?? '') || undefined;
  }

  private fieldIn(item: Json, path?: string): Json | undefined {
    return this.finder.find(item, path)[0]?.value;
  }

  /** A wrong path finds nothing, just as when nothing was called. An item that calls itself a call shows the mistake. */
  private callKindIn(value: Json): string | undefined {
    if (typeof value !== 'object' || value === null) return undefined;
    const isIgnored = (name: string) => this.agent.ignore?.includes(name);
    const kind = kindOf(value);
    if (isIgnored(kind)) return undefined;
    if (CALL_KIND.test(kind)) return kind;
    for (const [key, inner] of Object.entries(value)) {
      const found = isIgnored(key) ? undefined : this.callKindIn(inner);
      if (found) return found;
    }
    return undefined;
  }
}

const usualInputOf = (item: Json): Json | undefined =>
  isObject(item) ? (item.input ?? item.arguments ?? item.args) : undefined;

const hasResult = ({ result }: SeenCall): boolean => result?.output != null || result?.error !== undefined;

/** Some models give every call the same id, so other inputs make it another call, unless none had come yet. */
const isSameCall = (earlier: SeenCall, later: SeenCall): boolean =>
  earlier.name === later.name &&
  (earlier.arguments === later.arguments ||
    later.arguments === 'null' ||
    (!hasResult(earlier) && ['null', '', '{}'].includes(earlier.arguments)));
