import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { EventLog, headOf } from '@greenroom/backend';
import { attemptStream, evaluationStream, runIdOf, type Caller, type StoredEvent } from '@greenroom/contracts';
import { Batches, causedBy } from '@greenroom/service-kit';
import { Allowance } from './allowance.ts';
import { RunStore } from './run-store.ts';
import { abandonedBy, attemptWaitingOn } from './run/abandon.ts';
import { advance, type Circumstances, type Settlement } from './run/advance.ts';
import type { RunState } from './run/state.ts';

interface News {
  event: StoredEvent;
  settlement?: Settlement;
}

/** Moves runs on as events arrive. Whatever arrives while one commit is under way shares the next. */
@Controller()
export class Conductor {
  private readonly batches = new Batches<News>((news) => this.advance(news));

  constructor(
    private readonly log: EventLog,
    private readonly store: RunStore,
    private readonly allowance: Allowance,
  ) {}

  @EventPattern('RunStarted')
  onStarted(event: StoredEvent) {
    return this.take({ event });
  }

  @EventPattern('RunReopened')
  onReopened(event: StoredEvent) {
    return this.take({ event });
  }

  @EventPattern('RunStopped')
  onStopped(event: StoredEvent) {
    return this.take({ event });
  }

  @EventPattern('AttemptEvaluated')
  onEvaluated(event: StoredEvent<'AttemptEvaluated'>) {
    const { attemptId, result, evaluated } = event.data;
    return this.take({
      event,
      settlement: { attemptId, result, seal: { attempt: evaluated, evaluation: headOf(event) } },
    });
  }

  /** An attempt whose event was set aside would stay open for ever, so it ends unresolved. */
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
    await this.take({ event, settlement: { attemptId, result: abandonedBy(consumer), seal, abandoned: true } });
  }

  private take(news: News): Promise<void> {
    return this.batches.add(`${news.event.tenant}/${runIdOf(news.event)}`, news);
  }

  private async advance(news: [News, ...News[]]): Promise<void> {
    const [{ event }] = news;
    const caller = { tenant: event.tenant, ...causedBy('run-orchestrator', event) };
    const settlements = news.flatMap(({ settlement }) => settlement ?? []);
    // The seats that one run gives up go to the tenant's others, before the event is acknowledged.
    let [waiting] = await this.move(caller, runIdOf(event), settlements);
    while (waiting) {
      const isErased = !(await this.store.find(caller.tenant, waiting));
      [waiting] = await (isErased
        ? this.allowance.afterMove(caller.tenant, waiting, true)
        : this.move(caller, waiting, []));
    }
  }

  private async move(caller: Caller, runId: string, settlements: Settlement[]): Promise<string[]> {
    let hasFinished = false;
    await this.store.execute(caller, runId, async (state) => {
      const events = advance(state, settlements, await this.circumstances(caller.tenant, state, settlements));
      hasFinished = events.at(-1)?.type === 'RunFinished';
      return events;
    });
    return this.allowance.afterMove(caller.tenant, runId, hasFinished);
  }

  private async circumstances(tenant: string, state: RunState, settlements: Settlement[]): Promise<Circumstances> {
    const planId = state.work.kind === 'rescore' && state.work.planId;
    return {
      ...(await this.allowance.of(tenant, state, settlements)),
      lineup: await this.store.lineup(tenant, state),
      rescorePlaces: planId ? await this.store.places(tenant, planId) : undefined,
    };
  }
}
