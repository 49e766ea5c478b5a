import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { tenantStream, type TenantEventType, type Webhook } from '@greenroom/contracts';
import { Aggregates } from '@greenroom/service-kit';
import { TENANT_FOLD, type TenantState } from '@greenroom/tenants';

const CACHED_TENANTS = 1000;

/** Reads the webhooks that tenants have registered. The gateway writes them, in each tenant's stream. */
@Injectable()
export class Endpoints {
  private readonly tenants: Aggregates<TenantState, TenantEventType>;

  constructor(log: EventLog) {
    this.tenants = new Aggregates(log, TENANT_FOLD, CACHED_TENANTS);
  }

  async of(tenant: string): Promise<ReadonlyMap<string, Webhook>> {
    return (await this.tenants.load(tenantStream(tenant))).state.webhooks;
  }

  async isSuspended(tenant: string): Promise<boolean> {
    return Boolean((await this.tenants.load(tenantStream(tenant))).state.suspended);
  }
}
