import { setTimeout } from 'node:timers/promises';
import type { Act } from '@greenroom/connectors';
import { FaultError, type AgentSpan, type EventData, type Fault, type Tokens } from '@greenroom/contracts';
import { traceWaitOf } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { traceparentOf } from '@greenroom/traces';
import { eventOf } from '../conversation/acts.ts';
import type { Simulation } from '../conversation/simulation.ts';
import type { Turn } from '../conversation/state.ts';
import { incomplete, noSpans, Spans, TOO_MANY_SPANS, TraceEvidence } from './evidence.ts';

const OUTAGE: Fault = {
  source: 'greenroom',
  kind: 'outage',
  message: 'Greenroom was interrupted while the agent sent its traces, so spans may have been lost.',
};
const REFUSED =
  'A batch of spans was too large for Greenroom, and may have held some of these. Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE.';

const notHeld = () => new Refusal('unavailable', 'This worker no longer holds the conversation.');

/** What could have lost a batch. Each value changes when that happens. */
export interface Losses {
  /** Of the gateways. Nothing, during an outage. */
  epoch?: string;
  refusedBatches: number;
}

interface Surroundings {
  traceIdOf: (turn: number) => string;
  losses: () => Promise<Losses>;
  publicUrl?: string;
}

type Ending = EventData['TracesAwaited'];

interface TracesRead {
  /** What the agent's own calls to models used. */
  tokens: Pick<Tokens, 'input' | 'output'>;
  /** Why the conversation counts as interrupted. */
  fault?: Fault;
}

/** Takes in one conversation's spans as they come, and turns them into steps once no more are expected. */
export class TraceWatch {
  private readonly spans: Spans;
  /** Turns whose spans may have been sent while no worker held the conversation. */
  private readonly unwatched: Turn[];
  /** Of the spans so far. */
  private latest?: TraceEvidence;
  private lastArrival = -Infinity;
  private onArrival?: () => void;
  private isClosed = false;

  /** Turns before `firstTurn` were dealt with earlier, as in a chat. */
  constructor(
    private readonly simulation: Pick<Simulation, 'agent' | 'journal' | 'interruption'>,
    private readonly surroundings: Surroundings,
    private readonly lossesAtStart: Losses,
    private readonly firstTurn: number,
  ) {
    this.spans = new Spans(simulation.journal.state);
    this.unwatched = [...this.flawsIn(this.evidence()).keys()].filter(({ answered }) => answered);
  }

  traceparentOf({ number, rounds }: Turn): string {
    return traceparentOf(this.surroundings.traceIdOf(number), rounds);
  }

  /** Resolves once the spans are durable. Only then is the exporter told that they arrived. */
  async receive(given: AgentSpan[]): Promise<void> {
    const { journal, interruption } = this.simulation;
    if (this.isClosed) throw notHeld();
    const wasOverfull = this.spans.isOverfull;
    const spans = this.spans.add(given);
    if (spans.length || this.spans.isOverfull !== wasOverfull) {
      journal.record({ type: 'SpansReceived', data: { spans, overfull: this.spans.isOverfull || undefined } });
      this.latest = undefined;
      this.lastArrival = performance.now();
      this.onArrival?.();
    }
    await journal.commit().catch((error: unknown) => {
      interruption.abort(error);
      throw notHeld();
    });
  }

  /** Leaves further spans to be recorded as late ones. */
  close(): void {
    this.isClosed = true;
  }

  /** Plays an attempt, unless that was done before a restart, and gives its ending once its traces have been read. */
  async endAfter(talk: () => Promise<Ending>): Promise<Ending> {
    const { journal } = this.simulation;
    const { state } = journal;
    if (!state.awaitsTraces) journal.record({ type: 'TracesAwaited', data: await talk() });
    await journal.commit();
    const ending = state.awaitsTraces!;
    const { tokens, fault } = await this.finish(ending.fault);
    if (this.spans.all.length) this.record(this.evidence().routingGap(), state.turn);

    // The agent's replies may have given the same tokens.
    const replied = ending.usage.agent ?? { calls: 0, input: 0, output: 0 };
    const agent = tokens.input + tokens.output > replied.input + replied.output ? { ...replied, ...tokens } : replied;
    const endReason = fault ? 'interrupted' : state.takeover ? 'takeover' : ending.endReason;
    return { ...ending, endReason, fault, usage: { ...ending.usage, agent } };
  }

  /** Waits until the traces are whole or the time is up, and records their steps and gaps. `fault` ended the talk. */
  async finish(fault?: Fault): Promise<TracesRead> {
    const { journal, interruption } = this.simulation;
    this.latest = undefined;
    if (!fault?.stopsRun) await this.untilWhole();
    const losses = await this.surroundings.losses();
    this.close();
    const stop: unknown = interruption.signal.reason;
    if (stop && !(stop instanceof FaultError)) throw stop;

    const evidence = this.evidence();
    const flaws = this.flawsIn(evidence);
    const tokens = evidence.tokens(this.turns());
    journal.record(...evidence.steps());
    fault ??= stop instanceof FaultError ? stop.fault : undefined;
    if (fault?.kind === 'stopped' || fault?.stopsRun) return { tokens, fault };

    // A gap keeps an outage from being retried. So the turn in which one struck gets it only for a sign of a call.
    const turns = this.turns().filter((turn) => !fault || turn.answered);
    for (const turn of this.turns()) {
      const sign = this.spans.isOverfull ? TOO_MANY_SPANS : evidence.namelessCallIn(turn);
      if (sign) this.record([incomplete(sign)], turn);
    }
    const doubtful = turns.filter((turn) => flaws.has(turn) || !evidence.wouldShowLoss(turn));
    const wasCut = !losses.epoch || losses.epoch !== this.lossesAtStart.epoch;
    if (doubtful.some((turn) => wasCut || this.unwatched.includes(turn))) return { tokens, fault: fault ?? OUTAGE };

    const wasRefused = losses.refusedBatches !== this.lossesAtStart.refusedBatches;
    for (const turn of turns) {
      const message = wasRefused ? REFUSED : flaws.get(turn);
      if (message && message !== evidence.namelessCallIn(turn)) this.record([incomplete(message)], turn);
    }
    return { tokens, fault };
  }

  private record(acts: Act[], turn: Turn): void {
    this.simulation.journal.record(...acts.map((act) => eventOf(act, turn)));
  }

  /** Those that the agent was sent. */
  private turns(): Turn[] {
    const { journal, agent } = this.simulation;
    const speaksFirst = agent.speaksFirst && !journal.state.history?.length;
    return journal.state.turns.filter(({ number }) => number >= this.firstTurn && (number || speaksFirst));
  }

  private evidence(): TraceEvidence {
    const { journal, agent } = this.simulation;
    // The calls on record have lost their secrets, and so must those that are compared with them.
    return (this.latest ??= new TraceEvidence(journal.redactor.plain(this.spans.all), journal.state, agent));
  }

  private flawsIn(evidence: TraceEvidence): Map<Turn, string> {
    const { traceIdOf, publicUrl } = this.surroundings;
    return evidence.flaws(this.turns(), traceIdOf, noSpans(publicUrl));
  }

  /** A trace can look whole while a span is still on its way, so it must also have been quiet for a while. */
  private async untilWhole(): Promise<void> {
    const { agent, interruption } = this.simulation;
    const { timeoutMs, quietMs } = traceWaitOf(agent);
    this.lastArrival = performance.now();
    const deadline = this.lastArrival + timeoutMs;
    while (!interruption.signal.aborted && !this.spans.isOverfull) {
      const now = performance.now();
      const quietAt = this.lastArrival + quietMs;
      if (now >= deadline || (now >= quietAt && !this.flawsIn(this.evidence()).size)) return;
      await this.pause((now < quietAt ? Math.min(quietAt, deadline) : deadline) - now, now >= quietAt);
    }
  }

  /** Ends early if the conversation is interrupted, and with `untilArrival` if spans come. */
  private async pause(ms: number, untilArrival: boolean): Promise<void> {
    const arrival = new AbortController();
    this.onArrival = untilArrival ? () => arrival.abort(null) : undefined;
    const signal = AbortSignal.any([arrival.signal, this.simulation.interruption.signal]);
    // It rejects only when the signal aborts.
    await setTimeout(Math.ceil(ms), undefined, { signal }).catch(() => {});
  }
}
