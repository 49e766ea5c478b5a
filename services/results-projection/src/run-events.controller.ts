import { setTimeout } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { streamKey } from '@greenroom/backend';
import { idOf, type StoredEvent } from '@greenroom/contracts';
import { Batches, Stopping } from '@greenroom/service-kit';
import { Generations } from './generations/generations.ts';
import { InsightsProjector } from './insights/insights-projector.ts';
import { RunProjector } from './run-projector.ts';

// Results are projected in batches. That delays no reader, since a query about a run catches up by itself.
const GATHER_MS = 500;

@Controller()
export class RunEventsController {
  private readonly batches = new Batches<StoredEvent>(
    ([event]) => this.catchUp(event),
    () => setTimeout(GATHER_MS, undefined, { signal: this.stopping.signal }).catch(() => {}),
  );

  constructor(
    private readonly generations: Generations,
    private readonly projector: RunProjector,
    private readonly insights: InsightsProjector,
    private readonly stopping: Stopping,
  ) {}

  @EventPattern('RunStarted')
  onStarted(event: StoredEvent) {
    return this.catchUp(event);
  }

  @EventPattern('AttemptSettled')
  onSettled(event: StoredEvent) {
    return this.batches.add(streamKey(event), event);
  }

  @EventPattern('RunFinished')
  async onFinished(event: StoredEvent) {
    await this.generations.use(event.tenant, async (current) => {
      for (const models of current.withNext) await this.insights.of(models, idOf(event));
    });
  }

  private async catchUp(event: StoredEvent): Promise<void> {
    await this.generations.use(event.tenant, (models) => this.projector.catchUp(models, idOf(event)));
  }
}
