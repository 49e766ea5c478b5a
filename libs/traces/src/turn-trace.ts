// Works out what happened in each turn from its spans, in whatever order they came.
import type { AgentSpan, NamedCall } from '@greenroom/contracts';
import { isObject } from '@greenroom/json';
import { haveSameInputs, mayBeSameCall, pair } from './pairing.ts';

/** A call that a model's span names. */
interface Request extends NamedCall {
  span: AgentSpan;
  /** When it was asked for, as near as is known. */
  at: number;
}

export interface TurnTrace {
  turn: number;
  /** By the time at which they began. */
  spans: AgentSpan[];
  /** One span for each call that ran, with the id of the first of those that it went along with. */
  calls: (AgentSpan & { round: string })[];
  /** The calls by which the model handed over to another agent. They have no tool span. */
  transfers: Request[];
  /** The calls that a model asked for, and that no span shows to have run. */
  unseen: Request[];
  tokens: { input: number; output: number };
}

/** The Agents SDK's name for a handoff's tool, unless it is given another. */
const TRANSFER = /^transfer_to_/;

export const callKey = ({ id, name, input }: NamedCall): string => JSON.stringify([name, id ?? input]);

/** An agent comes before what it does, even by a clock of whole milliseconds. */
const byTime = (a: AgentSpan, b: AgentSpan) =>
  (a.start ?? 0) - (b.start ?? 0) ||
  Number(b.kind === 'agent') - Number(a.kind === 'agent') ||
  (a.end ?? 0) - (b.end ?? 0);

/** Whether a second instrumentation saw the same work. One instrumentation's spans are distinct, unless their ids say. */
function areTwins(first: AgentSpan, second: AgentSpan): boolean {
  const haveIds = first.callId !== undefined && second.callId !== undefined;
  if (haveIds ? first.callId !== second.callId : first.scope === second.scope) return false;
  if (first.kind === 'model') return JSON.stringify(first.tokens) === JSON.stringify(second.tokens);
  return first.name === second.name && mayBeSameCall(first, second);
}

/** The first of some twins, with what only the others captured. */
function merged([first, ...others]: AgentSpan[]): AgentSpan {
  if (!others.length) return first!;
  const twins = [first!, ...others];
  const { output, error, lacksOutput } =
    twins.find((one) => one.error !== undefined) ?? twins.find((one) => one.output !== undefined) ?? first!;
  const input = twins.map((one) => one.input).findLast(isObject) ?? first!.input;
  return { ...first!, callId: twins.find((one) => one.callId)?.callId, input, output, error, lacksOutput };
}

/** Merges the twins among spans that are in order of time. Twins run at the same time, or one is the other's child. */
function distinct(spans: AgentSpan[]): AgentSpan[] {
  const groups: AgentSpan[][] = [];
  let running: AgentSpan[][] = [];
  for (const span of spans) {
    running = running.filter((group) => group.some(({ id, end }) => end! > span.start! || id === span.parent));
    const twins = running.find((group) => group.every((other) => areTwins(other, span)));
    if (twins) twins.push(span);
    else running.push((groups[groups.length] = [span]));
  }
  return groups.map(merged);
}

/** A model's span around others, as a framework's is around its client's, repeats their tokens. */
function tokensIn(spans: AgentSpan[]): TurnTrace['tokens'] {
  const parents = new Map(spans.map(({ id, parent }) => [id, parent]));
  const counted = spans.filter(({ tokens }) => tokens);
  const outer = new Set<string>();
  for (const { parent } of counted) for (let id = parent; id && !outer.has(id); id = parents.get(id)) outer.add(id);
  const sum = { input: 0, output: 0 };
  for (const { tokens } of distinct(counted.filter(({ id }) => !outer.has(id)))) {
    sum.input += tokens!.input;
    sum.output += tokens!.output;
  }
  return sum;
}

/** `earlier` has the keys of earlier turns' requests: a turn that resumes with no new message shows those again. */
function requestsIn(spans: AgentSpan[], earlier: Set<string>): Request[] {
  const requests = new Map<string, Request>();
  const add = (call: NamedCall, span: AgentSpan, at = 0) => {
    const key = callKey(call);
    if (!requests.has(key)) requests.set(key, { ...call, span, at });
  };
  for (const span of spans) for (const call of span.asks ?? []) add(call, span, span.end);
  for (const span of spans)
    for (const call of span.recalls ?? []) if (!earlier.has(callKey(call))) add(call, span, span.start);
  for (const key of requests.keys()) earlier.add(key);
  return [...requests.values()];
}

/** Takes from `open` the request that each call answers. */
const requestsOf = (calls: AgentSpan[], open: Set<Request>) =>
  pair(calls, open, (call, request) => call.callId && call.callId === request.id, haveSameInputs, mayBeSameCall);

/** Takes from `open` the request behind each handoff. */
function transfersOf(handoffs: AgentSpan[], open: Set<Request>): Request[] {
  return handoffs.flatMap(({ parent }) => {
    const request =
      open.values().find(({ name }) => TRANSFER.test(name)) ?? open.values().find(({ span }) => span.parent === parent);
    return request && open.delete(request) ? request : [];
  });
}

/** The traces of a conversation's turns, in order. A model's calls to the `ignored` tools need no span. */
export function tracesOf(all: readonly AgentSpan[], ignored: readonly string[] = []): Map<number, TurnTrace> {
  const traces = new Map<number, TurnTrace>();
  const earlierKeys = new Set<string>();
  // A call that waits for approval is asked for in one turn, and runs in a later one.
  const waiting = new Set<Request>();
  for (const [turn, given] of [...Map.groupBy(all, (span) => span.turn)].sort(([a], [b]) => a - b)) {
    const spans = given.sort(byTime);
    const ofKind = (kind: AgentSpan['kind']) => distinct(spans.filter((span) => span.kind === kind));
    const ran = ofKind('tool');
    const open = new Set(requestsIn(spans, earlierKeys));
    const asked = requestsOf(ran, open);
    const unasked = ran.filter((call) => !asked.has(call));
    const approved = pair(unasked, waiting, mayBeSameCall);
    let round: { id: string; end: number; asker?: AgentSpan } | undefined;
    const calls = ran.map((call) => {
      const { id, input, span: asker } = asked.get(call) ?? approved.get(call) ?? {};
      if (round && (call.start! < round.end || (asker?.asks?.length && asker === round.asker)))
        round.end = Math.max(round.end, call.end!);
      else round = { id: call.id, end: call.end!, asker };
      return {
        ...call,
        round: round.id,
        callId: call.callId ?? id,
        input: [call.input, input].find(isObject) ?? call.input,
      };
    });
    const transfers = transfersOf(ofKind('handoff'), open);
    for (const request of open) if (!ignored.includes(request.name)) waiting.add(request);
    traces.set(turn, { turn, spans, calls, transfers, unseen: [], tokens: tokensIn(spans) });
  }
  for (const request of waiting) traces.get(request.span.turn)!.unseen.push(request);
  return traces;
}
