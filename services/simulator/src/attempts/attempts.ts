import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { EventLog, streamKey, VersionConflict } from '@greenroom/backend';
import { heldCalls, isService, unanswered, visibilityOf, withMeanings } from '@greenroom/connectors';
import { attemptStream, FaultError, idOf, type Fault, type RunStop, type StoredEvent } from '@greenroom/contracts';
import { isSocketUrl } from '@greenroom/definitions';
import { RequestRecorders } from '@greenroom/model-requests';
import { dayOf, RunReader } from '@greenroom/queries';
import { causedBy, KeyedMutex, RunStops, Stopping } from '@greenroom/service-kit';
import { eventOf } from '../conversation/acts.ts';
import { forkStartOf } from '../conversation/fork.ts';
import { Journal } from '../conversation/journal.ts';
import { agentMove, interruptedBy } from '../conversation/next-move.ts';
import { play } from '../conversation/play.ts';
import { Simulations } from '../conversation/simulations.ts';
import type { TraceWatch } from '../traces/trace-watch.ts';
import { Traces } from '../traces/traces.ts';
import { AttemptWorlds } from '../worlds/attempt-worlds.ts';
import { awaitOtherWorker } from './other-worker.ts';

type Scheduled = StoredEvent<'AttemptScheduled'>;

const LOST_TURN: Fault = {
  source: 'greenroom',
  kind: 'outage',
  message: 'Greenroom was interrupted during a turn. The agent may have acted on it, so it was not sent again.',
};

const stoppedBy = ({ message }: RunStop) => new FaultError({ source: 'greenroom', kind: 'stopped', message });

@Injectable()
export class Attempts {
  private readonly mutex = new KeyedMutex();
  private readonly underWay = new Set<AbortController>();

  constructor(
    private readonly log: EventLog,
    private readonly runReader: RunReader,
    private readonly recorders: RequestRecorders,
    private readonly simulations: Simulations,
    private readonly worlds: AttemptWorlds,
    private readonly traces: Traces,
    private readonly stops: RunStops,
    private readonly stopping: Stopping,
  ) {
    stopping.signal.addEventListener('abort', () => this.underWay.forEach((one) => one.abort(stopping.signal.reason)));
  }

  /** Resolves only once the attempt's stream has its last event. A second delivery waits for the first. */
  run(scheduled: Scheduled): Promise<void> {
    const stream = attemptStream(scheduled.tenant, scheduled.data.attemptId);
    return this.mutex.run(streamKey(stream), async () => {
      this.stopping.signal.throwIfAborted();
      const interruption = new AbortController();
      this.underWay.add(interruption);
      try {
        const onStop = (stop: RunStop) => interruption.abort(stoppedBy(stop));
        await this.stops.during(scheduled, onStop, () => this.converse(scheduled, interruption));
      } catch (error) {
        if (!(error instanceof VersionConflict)) throw error;
        await awaitOtherWorker(this.log, stream, this.stopping.signal);
      } finally {
        this.underWay.delete(interruption);
      }
    });
  }

  private async converse(scheduled: Scheduled, interruption: AbortController): Promise<void> {
    const { tenant, data } = scheduled;
    const { conversation } = data;
    const stream = attemptStream(tenant, data.attemptId);
    const caller = { tenant, ...causedBy('simulator', scheduled) };
    const journal = new Journal(this.log, stream, caller, await this.log.read(stream), (events) =>
      this.recorders.open(caller, idOf(scheduled), events),
    );
    if (journal.state.ended) return;

    const runStarted = await this.runReader.runStarted(tenant, idOf(scheduled));
    const { run } = runStarted.data;
    const scenario = await this.runReader.scenario(runStarted, run.planId, conversation.scenarioIndex);
    const { agent } = run.versions[conversation.side]!;
    const forked = run.fork && forkStartOf(run.fork, await this.log.read(attemptStream(tenant, run.fork.attemptId)));
    const resumed = journal.state.sessionId !== undefined;
    const sessionId = journal.state.sessionId ?? randomUUID();
    if (!resumed) {
      const started = { sessionId, visibility: visibilityOf(agent), conversation, history: scenario.history };
      journal.record({ type: 'AttemptStarted', data: started }, ...(forked?.copied ?? []));
    }

    const { context, toolResponses, facts } = scenario;
    const date = dayOf(runStarted);
    const { channel, style } = conversation;
    const models = { customerModel: run.models.customer, judgeModel: run.models.judge };
    const setup = {
      stream,
      sessionId,
      agent,
      channel,
      context,
      toolResponses,
      facts,
      date,
      journal,
      interruption,
      ...models,
    };
    // A WebSocket is lost with its process, and with it whatever the agent sent since.
    const mayBeSocket = agent.connection ? agent.type === 'http' : isSocketUrl(agent.url);
    const wasWaiting = mayBeSocket || agentMove(journal.state, agent)?.kind === 'ask-agent';
    const turnWasLost = resumed && isService(agent) && wasWaiting;
    const earlyFault = turnWasLost ? LOST_TURN : forked?.fault;
    const attempt = { caller, runStarted, scenario, sessionId, journal, interruption };
    const talk = async (traces?: TraceWatch) => {
      const { reason, fault } = await this.worlds.during(attempt, async (world) =>
        earlyFault
          ? interruptedBy(earlyFault)
          : this.simulations.with({ ...setup, world, traces }, (simulation, tools) =>
              play(simulation, forked ? { ...scenario, presets: forked.presets } : scenario, style, tools),
            ),
      );
      const { turn, events } = journal.state;
      const neverAnswered = withMeanings([...heldCalls(events), ...turn.pending].map(unanswered), agent);
      journal.record(...neverAnswered.map((act) => eventOf(act, turn)));
      return { endReason: reason, fault, ...journal.totals() };
    };
    await this.traces.during(setup, 0, async (traces) => {
      const ending = traces ? await traces.endAfter(() => talk(traces)) : await talk();
      await journal.commit({ type: 'ConversationEnded', data: ending });
    });
  }
}
