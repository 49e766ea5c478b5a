import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import { Operations, tenantStream, type Asked, type ErasedRun, type StoredEvent } from '@greenroom/contracts';
import { Stopping, sweepAfter } from '@greenroom/service-kit';
import { Generations } from './generations/generations.ts';
import { removeRun } from './run-documents.ts';
import { RunProjector } from './run-projector.ts';

/** Removes an erased run's read models from every generation. */
@Controller()
export class ErasureController {
  constructor(
    private readonly log: EventLog,
    private readonly generations: Generations,
    private readonly projector: RunProjector,
    private readonly stopping: Stopping,
  ) {}

  @MessagePattern(Operations.forgetRun)
  forgetRun({ input }: Asked<typeof Operations.forgetRun>) {
    return this.remove(input);
  }

  @EventPattern('RunErased')
  async onErased(event: StoredEvent<'RunErased'>) {
    await this.remove(event.data);
    await sweepAfter(event, this.stopping.signal, () => this.remove(event.data));
  }

  private async remove(run: ErasedRun): Promise<void> {
    this.log.erased.add(run);
    if (this.log.erased.has(tenantStream(run.tenant))) return;
    await this.generations.use(run.tenant, async (current) => {
      await this.projector.whenIdle(current, run.runId);
      for (const models of current.withNext) await removeRun(models, { ...run, id: run.runId });
      await current.dropEarlierGenerations();
    });
  }
}
