import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { DocumentStore, EventLog } from '@greenroom/backend';
import { Operations, type Asked, type ErasedRun, type StoredEvent } from '@greenroom/contracts';
import { Stopping, sweepAfter } from '@greenroom/service-kit';
import {
  CONVERSATIONS,
  INSIGHTS,
  RUNS,
  SCENARIO_RESULTS,
  SECOND_OPINIONS,
  SUITE_RUNS,
  suiteRunKey,
} from './collections.ts';
import { RunProjector } from './run-projector.ts';

/** Removes an erased run's read models. A new read model that holds anything of a run belongs in `remove`. */
@Controller()
export class ErasureController {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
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
    const { tenant, runId, suiteId } = run;
    this.log.erased.add(run);
    await this.projector.settled(tenant, runId);
    // A run from another installation may have the suite and number of one from this.
    const numbered = await this.documents.get(tenant, SUITE_RUNS, suiteRunKey(run));
    if (numbered?.value.run.id === runId) await this.documents.remove(tenant, SUITE_RUNS, { key: numbered.key });
    await Promise.all([
      this.documents.remove(tenant, RUNS, { key: runId }),
      this.documents.remove(tenant, INSIGHTS, { key: runId }),
      this.documents.remove(tenant, SCENARIO_RESULTS, { prefix: `${suiteId}/`, where: { runId } }),
      this.documents.remove(tenant, SECOND_OPINIONS, { prefix: `${suiteId}/${runId}.` }),
      this.documents.remove(tenant, CONVERSATIONS, { prefix: `${runId}/` }),
    ]);
  }
}
