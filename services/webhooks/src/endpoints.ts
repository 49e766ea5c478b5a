import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import {
  OPERATOR_TENANT,
  tenantStream,
  type TenantEventType,
  type Webhook,
  type WebhookTopic,
} from '@greenroom/contracts';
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

  async tenant(id: string): Promise<TenantState> {
    return (await this.tenants.load(tenantStream(id))).state;
  }

  /** The webhooks that hear of this in a tenant's runs, with the tenant that owns each. */
  async listeningTo(tenant: string, topic: WebhookTopic): Promise<{ owner: string; webhook: Webhook }[]> {
    const found = [];
    for (const owner of new Set([tenant, OPERATOR_TENANT])) {
      for (const webhook of (await this.tenant(owner)).webhooks.values()) {
        const isForTenant = owner === tenant || webhook.allTenants;
        if (isForTenant && webhook.topics.includes(topic) && !webhook.disabled) found.push({ owner, webhook });
      }
    }
    return found;
  }
}
