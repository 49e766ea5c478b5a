import { setTimeout } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { streamKey } from '@greenroom/backend';
import { idOf, type StoredEvent } from '@greenroom/contracts';
import { Batches, Stopping } from '@greenroom/service-kit';
import { InsightsProjector } from './insights/insights-projector.ts';
import { RunProjector } from './run-projector.ts';

// A query about a run catches up by itself, so waiting for more events delays no reader.
const GATHER_MS = 500;

@Controller()
export class RunEventsController {
  private readonly batches = new Batches<StoredEvent>(
    ([event]) => this.catchUp(event),
    () => setTimeout(GATHER_MS, undefined, { signal: this.stopping.signal }).catch(() => {}),
  );

  constructor(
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
    await this.insights.of(event.tenant, idOf(event));
  }

  private async catchUp(event: StoredEvent): Promise<void> {
    await this.projector.catchUp(event.tenant, idOf(event));
  }
}
