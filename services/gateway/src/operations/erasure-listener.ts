import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import type { ErasedRun, StoredEvent } from '@greenroom/contracts';
import { Stopping, sweepAfter } from '@greenroom/service-kit';
import { Receipts } from '../idempotency/receipts.ts';
import { Deliveries } from '../webhooks/deliveries.ts';

/** Removes what the gateway keeps of an erased run. */
@Controller()
export class ErasureListener {
  constructor(
    private readonly deliveries: Deliveries,
    private readonly receipts: Receipts,
    private readonly stopping: Stopping,
  ) {}

  @EventPattern('RunErased')
  async onErased(event: StoredEvent<'RunErased'>) {
    await this.remove(event.data);
    await sweepAfter(event, this.stopping.signal, () => this.remove(event.data));
  }

  private async remove({ tenant, runId }: ErasedRun): Promise<void> {
    await Promise.all([this.deliveries.removeOfRun(tenant, runId), this.receipts.eraseAnswersAbout(tenant, runId)]);
  }
}
