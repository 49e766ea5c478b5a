import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { Operations, type Answer, type Asked, type StoredEvent } from '@greenroom/contracts';
import { Stopping, sweepAfter } from '@greenroom/service-kit';
import { Eraser } from './eraser.ts';
import { Retention } from './retention.ts';

@Controller()
export class ErasureController {
  constructor(
    private readonly eraser: Eraser,
    private readonly retention: Retention,
    private readonly stopping: Stopping,
  ) {}

  @MessagePattern(Operations.eraseRun)
  eraseRun({ caller, input }: Asked<typeof Operations.eraseRun>): Answer<typeof Operations.eraseRun> {
    return this.eraser.eraseRun(caller, input.runId);
  }

  @MessagePattern(Operations.eraseTenant)
  eraseTenant({ caller, input }: Asked<typeof Operations.eraseTenant>): Answer<typeof Operations.eraseTenant> {
    return this.eraser.eraseTenant(caller, input.tenant);
  }

  @EventPattern('RunErased')
  onRunErased(event: StoredEvent<'RunErased'>) {
    const { tenant, runId } = event.data;
    return sweepAfter(event, this.stopping.signal, async () => {
      await this.eraser.removeRun(event.data);
      await this.eraser.eraseLateForks({ tenant, actor: event.actor, causation: event.causation }, runId);
    });
  }

  @EventPattern('TenantErased')
  onTenantErased(event: StoredEvent<'TenantErased'>) {
    return sweepAfter(event, this.stopping.signal, () => this.eraser.removeTenant(event.data.tenant));
  }

  @EventPattern('TenantConfigured')
  onConfigured({ tenant }: StoredEvent) {
    return this.retention.apply(tenant);
  }
}
