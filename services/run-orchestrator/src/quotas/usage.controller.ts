import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { Runs, type Answer, type Asked, type StoredEvent } from '@greenroom/contracts';
import { causedBy } from '@greenroom/service-kit';
import { LedgerStore } from './ledger-store.ts';
import { usageOf } from './ledger.ts';
import { Quotas } from './quotas.ts';

@Controller()
export class UsageController {
  constructor(
    private readonly quotas: Quotas,
    private readonly ledgers: LedgerStore,
  ) {}

  @EventPattern('TenantSuspended')
  onSuspended(event: StoredEvent) {
    return this.quotas.stopIfSuspended({ tenant: event.tenant, ...causedBy('run-orchestrator', event) });
  }

  /** Whoever appended the event may have died before it reached the bill. */
  @EventPattern('UsageRecorded')
  async onRecorded({ tenant }: StoredEvent) {
    await this.ledgers.refresh(tenant);
  }

  @MessagePattern(Runs.usage)
  async usage({ caller }: Asked<typeof Runs.usage>): Answer<typeof Runs.usage> {
    return usageOf(await this.ledgers.refresh(caller.tenant));
  }

  @MessagePattern(Runs.rebuildUsage)
  rebuildUsage({ caller }: Asked<typeof Runs.rebuildUsage>): Answer<typeof Runs.rebuildUsage> {
    return this.ledgers.rebuild(caller.tenant);
  }

  @MessagePattern(Runs.checkBudget)
  async checkBudget({ caller }: Asked<typeof Runs.checkBudget>): Answer<typeof Runs.checkBudget> {
    await this.quotas.checkBudget(caller.tenant);
  }

  @MessagePattern(Runs.checkPriced)
  checkPriced(): Answer<typeof Runs.checkPriced> {
    return this.quotas.checkPriced();
  }

  @MessagePattern(Runs.charge)
  charge({ caller, input }: Asked<typeof Runs.charge>): Answer<typeof Runs.charge> {
    return this.quotas.charge(caller, input);
  }
}
