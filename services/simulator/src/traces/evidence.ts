// What a conversation's spans add to its record.
import { gap, visibilityOf, type Act, type AttemptEvent } from '@greenroom/connectors';
import { TRACES_PATH, type AgentSpan } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { sizeOf } from '@greenroom/json';
import {
  callKey,
  coverageOf,
  doubtAbout,
  holeIn,
  listsItsCalls,
  namelessCallIn,
  newSteps,
  parentIdOf,
  specialistOf,
  tracesOf,
  type Recorded,
  type TurnTrace,
} from '@greenroom/traces';
import { eventOf } from '../conversation/acts.ts';
import type { Conversation, Turn } from '../conversation/state.ts';

const MAX_SPANS = 10_000;
/** By `sizeOf`. The steps repeat much of it, and both must fit in a conversation. */
const MAX_SIZE = 8_000_000;

export const TOO_MANY_SPANS = `The agent's traces held more than ${MAX_SPANS} spans or ${MAX_SIZE / 1e6} MB of data to keep, and the rest was dropped.`;

const NO_ROUTES = gap(
  'not_visible',
  "The agent's traces name no agent or graph node, so Greenroom could not see its routing. Name its agents, or give a tool a `routesTo`.",
  ['routing'],
);

export const noSpans = (address = 'GREENROOM_PUBLIC_URL'): string =>
  `No span of a turn arrived. The agent must read the request's \`traceparent\`, as its web framework's instrumentation does, and export with OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${address}/${TRACES_PATH} and OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf. For a local run, fix the port with GREENROOM_PUBLIC_URL. For a server, add OTEL_EXPORTER_OTLP_TRACES_HEADERS=authorization=Bearer%20KEY, with a key whose role is \`traces\`.`;

export const incomplete = (message: string): Act => gap('trace_incomplete', message, ['tools', 'routing', 'handoffs']);

/** The spans of one conversation, each once. */
export class Spans {
  readonly all: AgentSpan[] = [];
  /** Some were dropped at a limit. */
  isOverfull = false;
  private readonly keys = new Set<string>();
  private size = 0;

  constructor(private readonly conversation: Conversation) {
    for (const { type, data } of conversation.events) {
      if (type !== 'SpansReceived') continue;
      this.add(data.spans);
      this.isOverfull ||= Boolean(data.overfull);
    }
  }

  /** Gives those that are new, and fit. An exporter sends a batch again if it gets no answer. */
  add(spans: AgentSpan[]): AgentSpan[] {
    const isNew = (turn: number, key: string) => this.keys.size < this.keys.add(`${turn} ${key}`).size;
    const before = this.all.length;
    for (const given of spans) {
      const { turn, id, asks, recalls } = given;
      if (this.isOverfull || turn > this.conversation.turn.number || !isNew(turn, id)) continue;
      // Each call to a model repeats all the turn's tool calls so far.
      for (const call of asks ?? []) isNew(turn, callKey(call));
      const span = recalls ? { ...given, recalls: recalls.filter((call) => isNew(turn, callKey(call))) } : given;
      this.isOverfull = (this.size += sizeOf(span)) > MAX_SIZE || this.all.length === MAX_SPANS;
      if (!this.isOverfull) this.all.push(span);
    }
    return this.all.slice(before);
  }
}

/** What the spans show, as they stand. */
export class TraceEvidence {
  private readonly traces: Map<number, TurnTrace>;

  constructor(
    private readonly spans: readonly AgentSpan[],
    private readonly conversation: Conversation,
    private readonly agent: Agent,
  ) {
    // A tool that the agent asks Greenroom to answer in its reply does not run in the agent, and has no span.
    const asked = conversation.events.flatMap(({ type, data }) => (type === 'AgentReplied' && data.calls) || []);
    this.traces = tracesOf(spans, [...(agent.ignore ?? []), ...new Set(asked.map(({ name }) => name))]);
  }

  /** Why each of the turns' traces is not whole. `ifEmpty` is the reason for one with no span. */
  flaws(turns: Turn[], traceIdOf: (turn: number) => string, ifEmpty: string): Map<Turn, string> {
    const coverage = coverageOf(this.spans);
    const flaws = new Map<Turn, string>();
    for (const turn of turns) {
      const trace = this.traces.get(turn.number);
      const requests = Math.max(1, turn.rounds + Number(turn.answered));
      const parentIds = Array.from({ length: requests }, (_, round) => parentIdOf(traceIdOf(turn.number), round));
      // An agent may have failed before it came to its model.
      const doubt = () => (turn.abandoned ? undefined : doubtAbout(trace!, coverage));
      const flaw = trace ? (holeIn(trace, parentIds) ?? doubt()) : ifEmpty;
      if (flaw) flaws.set(turn, flaw);
    }
    return flaws;
  }

  namelessCallIn({ number }: Turn): string | undefined {
    const trace = this.traces.get(number);
    return trace && namelessCallIn(trace);
  }

  /** Whether the loss of a batch from the middle of the turn would have been noticed. */
  wouldShowLoss({ number }: Turn): boolean {
    const trace = this.traces.get(number);
    return trace !== undefined && listsItsCalls(trace);
  }

  tokens(turns: Turn[]): { input: number; output: number } {
    const sum = (side: 'input' | 'output') =>
      turns.reduce((total, { number }) => total + (this.traces.get(number)?.tokens[side] ?? 0), 0);
    return { input: sum('input'), output: sum('output') };
  }

  /** The gap, if routing is seen neither in the spans nor in any other way. */
  routingGap(): Act[] {
    const { agent, spans } = this;
    const isSeenOtherwise =
      visibilityOf({ ...agent, traces: false }).routing || agent.tools?.some((one) => one.routesTo);
    return isSeenOtherwise || spans.some((span) => specialistOf(span, agent)) ? [] : [NO_ROUTES];
  }

  /** The events of the steps that are not on record yet, and of the gaps in those. */
  steps(): AttemptEvent[] {
    const events = this.conversation.events.map((event, index): Recorded => ({ ...event, version: index + 1 }));
    const byTurn = Map.groupBy(events, ({ data }) => ('turn' in data ? data.turn : undefined));
    const gaps = new Set(events.flatMap(({ type, data }) => (type === 'GapFound' ? data.gap.message : [])));
    return [...this.traces].flatMap(([number, trace]) => {
      const next = byTurn.get(number + 1)?.[0]?.version;
      return newSteps(trace, byTurn.get(number) ?? [], next, this.agent).flatMap(({ act, traced }) => {
        const event = eventOf(act, { number, latencyMs: 0 });
        if (act.kind !== 'gap') return { ...event, data: { ...event.data, traced } } as AttemptEvent;
        return gaps.size < gaps.add(act.gap.message).size ? event : [];
      });
    });
  }
}
