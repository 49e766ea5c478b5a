import { setTimeout } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { EventLog, headOf } from '@greenroom/backend';
import { readStanding } from '@greenroom/comparison';
import { endpointEvidenceOf } from '@greenroom/connectors';
import { attemptStream, evaluationStream, idOf, runIdOf, type Caller, type StoredEvent } from '@greenroom/contracts';
import { Batches, causedBy } from '@greenroom/service-kit';
import { Quotas } from './quotas/quotas.ts';
import { RunStore } from './run-store.ts';
import { abandonedBy, attemptWaitingOn } from './run/abandon.ts';
import { advance, awaitEvaluation, type AdvanceContext, type Settlement } from './run/advance.ts';
import { withNextRound } from './run/rounds.ts';
import type { RunState } from './run/state.ts';

/** An agent may start a call and reply without waiting for it, so the call can arrive just after the last reply. */
const LATE_CALL_WAIT_MS = 250;

const mayGetLateCalls = ({ finished, work, run }: RunState): boolean =>
  !finished && work.kind !== 'rescore' && run.versions.some(({ agent }) => endpointEvidenceOf(agent).length);

interface Input {
  event: StoredEvent;
  settlement?: Settlement;
}

/** Advances runs as events arrive. Events that arrive during one commit are handled together in the next. */
@Controller()
export class RunProgressController {
  private readonly batches = new Batches<Input>((inputs) => this.advance(inputs));

  constructor(
    private readonly log: EventLog,
    private readonly store: RunStore,
    private readonly quotas: Quotas,
  ) {}

  @EventPattern('RunStarted')
  onStarted(event: StoredEvent) {
    return this.enqueue({ event });
  }

  @EventPattern('RunReopened')
  onReopened(event: StoredEvent) {
    return this.enqueue({ event });
  }

  @EventPattern('RunStopped')
  onStopped(event: StoredEvent) {
    return this.enqueue({ event });
  }

  @EventPattern('AttemptEvaluated')
  onEvaluated(event: StoredEvent<'AttemptEvaluated'>) {
    const { attemptId, result, evaluated } = event.data;
    return this.enqueue({
      event,
      settlement: { attemptId, result, seal: { attempt: evaluated, evaluation: headOf(event) } },
    });
  }

  @EventPattern('TracesAwaited')
  onTracesAwaited(event: StoredEvent) {
    return this.enqueue({ event });
  }

  /** This bypasses the batches, since the run's may be waiting for just such a request. */
  @EventPattern('LateRequestRecorded')
  onLateRequest(event: StoredEvent): Promise<void> {
    const caller = { tenant: event.tenant, ...causedBy('run-orchestrator', event) };
    return this.store.execute(caller, runIdOf(event), (state) => awaitEvaluation(state, idOf(event), event.version));
  }

  /** An attempt whose event was parked would stay open for ever, so it is settled as unresolved. */
  @EventPattern('DeliveryParked')
  async onParked(event: StoredEvent<'DeliveryParked'>) {
    const {
      tenant,
      data: { consumer, stream, version },
    } = event;
    const [parked] = await this.log.read({ tenant, stream }, { after: version - 1, limit: 1 });
    const attemptId = parked && attemptWaitingOn(parked);
    if (!attemptId) return;

    const [attempt, evaluation] = await Promise.all([
      this.log.last(attemptStream(tenant, attemptId)),
      this.log.last(evaluationStream(tenant, attemptId)),
    ]);
    const seal = { attempt: headOf(attempt), evaluation: headOf(evaluation) };
    const ofRescore = parked.type === 'RescoreRequested';
    const settlement = { attemptId, result: abandonedBy(consumer), seal, abandoned: true, ofRescore };
    await this.enqueue({ event, settlement });
  }

  private enqueue(input: Input): Promise<void> {
    return this.batches.add(`${input.event.tenant}/${runIdOf(input.event)}`, input);
  }

  private async advance(inputs: [Input, ...Input[]]): Promise<void> {
    const [{ event }] = inputs;
    const caller = { tenant: event.tenant, ...causedBy('run-orchestrator', event) };
    const settlements = inputs.flatMap(({ settlement }) => settlement ?? []);
    const awaitingTraces = inputs.flatMap((input) => (input.event.type === 'TracesAwaited' ? idOf(input.event) : []));
    // The slots that one run gives up go to the tenant's others, before the event is acknowledged.
    let [waiting] = await this.advanceRun(caller, runIdOf(event), settlements, awaitingTraces);
    while (waiting) {
      const isErased = !(await this.store.find(caller.tenant, waiting));
      [waiting] = await (isErased
        ? this.quotas.release(caller.tenant, waiting, true)
        : this.advanceRun(caller, waiting, []));
    }
  }

  /** A run waits once for late calls, before it finishes. No conversation holds its place for that. */
  private async advanceRun(
    caller: Caller,
    runId: string,
    settlements: Settlement[],
    waiting: string[] = [],
    hasWaited = false,
  ): Promise<string[]> {
    let [isFinished, mustWait] = [false, false];
    await this.store.execute(caller, runId, async (state) => {
      const context = { ...(await this.contextOf(caller.tenant, state, settlements)), waiting };
      const events = await withNextRound(state, advance(state, settlements, context), context, (pending) =>
        readStanding(this.log, caller.tenant, runId, { version: state.version, pending }),
      );
      isFinished = state.finished || events.at(-1)?.type === 'RunFinished';
      mustWait = isFinished && !hasWaited && mayGetLateCalls(state);
      return mustWait ? events.slice(0, -1) : events;
    });
    if (!mustWait) return this.quotas.release(caller.tenant, runId, isFinished);
    await setTimeout(LATE_CALL_WAIT_MS);
    return this.advanceRun(caller, runId, [], [], true);
  }

  private async contextOf(tenant: string, state: RunState, settlements: Settlement[]): Promise<AdvanceContext> {
    const planId = state.work.kind === 'rescore' && state.work.planId;
    return {
      ...(await this.quotas.reserve(tenant, state, settlements)),
      lineup: await this.store.lineup(tenant, state),
      rescorePlaces: planId ? await this.store.places(tenant, planId) : undefined,
    };
  }
}
