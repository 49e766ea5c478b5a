import { Injectable } from '@nestjs/common';
import { newId, type Caller, type PageQuery, type Webhook, type WebhookTopic } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import type { TenantState } from '@greenroom/tenants';
import { Tenants } from '../tenants/tenants.ts';
import { Deliveries } from './deliveries.ts';
import type { WebhookDelivery } from './delivery.ts';
import { signingSecret } from './message.ts';

const MAX_WEBHOOKS = 20;

@Injectable()
export class Webhooks {
  constructor(
    private readonly tenants: Tenants,
    private readonly deliveries: Deliveries,
    private readonly secrets: Secrets,
  ) {}

  async list(tenant: string): Promise<Webhook[]> {
    return [...(await this.tenants.load(tenant)).webhooks.values()];
  }

  async create(caller: Caller, url: string, topics: WebhookTopic[]): Promise<Webhook & { secret: string }> {
    const webhookId = newId();
    const tenant = await this.tenants.change(caller, ({ webhooks }) => {
      if (webhooks.size >= MAX_WEBHOOKS)
        throw new Refusal('conflict', `A tenant has at most ${MAX_WEBHOOKS} webhooks.`);
      return [{ type: 'WebhookCreated', data: { webhookId, url, topics: [...new Set(topics)] } }];
    });
    return { ...webhookIn(tenant, webhookId), secret: signingSecret(this.secrets, caller.tenant, webhookId) };
  }

  async remove(caller: Caller, id: string): Promise<void> {
    await this.tenants.change(caller, (tenant) => [
      { type: 'WebhookRemoved', data: { webhookId: webhookIn(tenant, id).id } },
    ]);
    await this.deliveries.removeAll(caller.tenant, id);
  }

  async log(tenant: string, id: string, query: PageQuery) {
    webhookIn(await this.tenants.load(tenant), id);
    return this.deliveries.list(tenant, id, query);
  }

  async resend(tenant: string, webhookId: string, deliveryId: string): Promise<WebhookDelivery> {
    const { disabled } = webhookIn(await this.tenants.load(tenant), webhookId);
    if (disabled) throw new Refusal('conflict', 'The endpoint answered 410 Gone. Create a new webhook.');
    const reminder = { tenant, webhookId, deliveryId, at: new Date().toISOString() };
    const delivery = await this.deliveries.update(reminder, (stored) => {
      if (!stored) throw new Refusal('not_found', 'There is no such delivery.');
      return { ...stored, status: 'pending', nextTryAt: reminder.at };
    });
    await this.deliveries.remind(reminder);
    return delivery;
  }
}

function webhookIn({ webhooks }: TenantState, id: string): Webhook {
  const webhook = webhooks.get(id);
  if (!webhook) throw new Refusal('not_found', 'There is no such webhook.');
  return webhook;
}
