import { Injectable } from '@nestjs/common';
import { Bus, DocumentStore } from '@greenroom/backend';
import { TOOL_ENDPOINT } from '@greenroom/connectors';
import { FaultError, idOf, runIdOf, type AgentSpan, type Caller } from '@greenroom/contracts';
import { Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import { REFUSED_BATCHES, spansSubject, TRACED_ATTEMPTS, TraceIds } from '@greenroom/traces';
import { eventOf } from '../conversation/acts.ts';
import { Simulations, type Setup } from '../conversation/simulations.ts';
import { isAtLateLimit, LateRequests } from '../tools/late-requests.ts';
import { incomplete, Spans, TOO_MANY_SPANS, TraceEvidence } from './evidence.ts';
import { TraceWatch, type Losses } from './trace-watch.ts';

const CAME_LATE = incomplete(
  "A step's span came after its trace had been read, so others may follow. Raise the agent's `traceQuietTime` above the exporter's delay, or its `traceTimeout` if that ran out.",
);

/** Connects conversations to the spans that gateways receive for them. */
@Injectable()
export class Traces {
  private readonly ids: TraceIds;

  constructor(
    private readonly bus: Bus,
    private readonly documents: DocumentStore,
    private readonly simulations: Simulations,
    private readonly lateRequests: LateRequests,
    private readonly settings: Settings,
    secrets: Secrets,
  ) {
    this.ids = new TraceIds(secrets);
  }

  /** Does the work while the conversation's spans are taken in. It gets no watch if the agent sends none. */
  async during<T>(setup: Setup, firstTurn: number, work: (watch?: TraceWatch) => Promise<T>): Promise<T> {
    const { stream, agent, journal } = setup;
    if (!agent.traces) return work();
    const { tenant } = stream;
    const key = this.ids.keyOf(stream);
    const [losses] = await Promise.all([this.losses(tenant), this.remember(setup, key)]);
    const surroundings = {
      traceIdOf: (turn: number) => this.ids.for(tenant, key, turn),
      losses: () => this.losses(tenant),
      publicUrl: this.settings.GREENROOM_PUBLIC_URL,
    };
    const watch = new TraceWatch(setup, surroundings, losses, firstTurn);
    try {
      journal.redactor = await this.simulations.redactorFor(setup);
    } catch (error) {
      if (!(error instanceof FaultError)) throw error;
      // The agent's keys cannot be read, so no span could be cleared of them.
      watch.close();
      setup.interruption.abort(error);
    }
    const stop = await this.bus.answer(spansSubject(key), (spans) => watch.receive(spans as AgentSpan[]));
    try {
      return await work(watch);
    } finally {
      watch.close();
      await stop();
    }
  }

  /** Adds the steps of spans that came after their attempt had ended, which is then evaluated again. */
  async recordLate(caller: Caller, traceKey: string, given: AgentSpan[]): Promise<void> {
    // A chat has no verdict that they could change, and an erased attempt has no record.
    const traced = await this.documents.get(caller.tenant, TRACED_ATTEMPTS, traceKey);
    if (!traced) return;
    await this.lateRequests.amend(caller, traced.value.attemptId, (journal, agent) => {
      const { state, redactor } = journal;
      const spans = new Spans(state);
      // Past either limit, a gap is already on record.
      const isFull =
        isAtLateLimit(journal) &&
        state.events.some(({ type, data }) => type === 'GapFound' && data.gap.cause === 'trace_incomplete');
      if (spans.isOverfull || isFull) return false;
      const added = spans.add(given.filter(({ kind }) => kind && kind !== 'step'));
      const steps = new TraceEvidence(redactor.plain(spans.all), state, agent).steps();
      if (!spans.isOverfull && !(added.length && steps.length)) return false;
      const why = spans.isOverfull ? incomplete(TOO_MANY_SPANS) : CAME_LATE;
      const since = state.turns.find(({ number }) => given.some(({ turn }) => turn === number)) ?? state.turn;
      const received = { spans: added, overfull: spans.isOverfull || undefined };
      journal.record({ type: 'SpansReceived', data: received }, ...steps, eventOf(why, since));
      return true;
    });
  }

  private async remember({ stream }: Setup, key: string): Promise<void> {
    if (!stream.stream.startsWith('attempt/')) return;
    const value = { attemptId: idOf(stream), runId: runIdOf(stream) };
    await this.documents.put(stream.tenant, TRACED_ATTEMPTS, { key, version: 1, value });
  }

  private async losses(tenant: string): Promise<Losses> {
    const [epoch, refused] = await Promise.all([
      this.bus.epochOf(TOOL_ENDPOINT),
      this.documents.get(tenant, REFUSED_BATCHES.collection, REFUSED_BATCHES.key),
    ]);
    return { epoch, refusedBatches: refused?.version ?? 0 };
  }
}
