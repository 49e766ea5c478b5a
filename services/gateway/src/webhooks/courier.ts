import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import type { Webhook } from '@greenroom/contracts';
import { Outbound, OutboundError } from '@greenroom/outbound';
import { Secrets } from '@greenroom/secrets';
import type { WebhookReminder } from '@greenroom/tenants';
import { Tenants } from '../tenants/tenants.ts';
import { Deliveries, type Address } from './deliveries.ts';
import { afterTry, GONE, type DeliveryTry, type WebhookDelivery } from './delivery.ts';
import { messageOf, signingSecret } from './message.ts';

const TIMEOUT_MS = 15_000;
const LEASE_MS = TIMEOUT_MS + 5000;
const MAX_ANSWER_BYTES = 2 ** 20;

/** Makes one try at a delivery that is due, and records it. */
@Injectable()
export class Courier {
  constructor(
    private readonly deliveries: Deliveries,
    private readonly tenants: Tenants,
    private readonly log: EventLog,
    private readonly secrets: Secrets,
    private readonly outbound: Outbound,
  ) {}

  async attend(reminder: WebhookReminder): Promise<void> {
    const now = Date.now();
    const stored = await this.deliveries.get(reminder);
    let next = stored?.value.nextTryAt;
    if (stored && next && Date.parse(next) <= now) {
      // Putting the next try off keeps other gateways away, and lets one take over if this one dies.
      const leased = { ...stored.value, nextTryAt: new Date(now + LEASE_MS).toISOString() };
      if (!(await this.deliveries.put(reminder, stored.version + 1, leased))) return;
      const tried = await this.deliver(reminder, stored.value);
      // Nothing is written back for a webhook or tenant that was removed meanwhile.
      if (!(await this.webhookAt(reminder))) return this.deliveries.forget(reminder);
      await this.deliveries.put(reminder, stored.version + 2, tried);
      next = tried.nextTryAt;
    }
    if (next) await this.deliveries.remind({ ...reminder, at: next });
    await this.deliveries.forget(reminder);
  }

  private async deliver(address: Address, delivery: WebhookDelivery): Promise<WebhookDelivery> {
    const { tenant, webhookId } = address;
    const [webhook, body] = await Promise.all([this.webhookAt(address), messageOf(this.log, tenant, delivery)]);
    if (!webhook || webhook.disabled || !body) return { ...delivery, status: 'failed', nextTryAt: undefined };

    const tried = await this.post(tenant, webhook, delivery.id, body);
    if (tried.status === GONE) {
      const caller = { tenant, actor: 'gateway', causation: `delivery/${delivery.id}` };
      await this.tenants.change(caller, () => [{ type: 'WebhookDisabled', data: { webhookId } }]);
    }
    return afterTry(delivery, tried, Date.now(), Math.random());
  }

  private async post(tenant: string, webhook: Webhook, id: string, body: string): Promise<DeliveryTry> {
    const { Webhook: Signer } = await import('standardwebhooks');
    const now = new Date();
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': new Signer(signingSecret(this.secrets, tenant, webhook.id)).sign(id, now, body),
    };
    const limits = { timeoutMs: TIMEOUT_MS, maxBytes: MAX_ANSWER_BYTES, followRedirects: false };
    try {
      const request = { url: new URL(webhook.url), method: 'POST', headers, body, ...limits };
      return { at: now.toISOString(), status: (await this.outbound.for(tenant).request(request)).status };
    } catch (error) {
      if (error instanceof OutboundError) return { at: now.toISOString(), error: error.message };
      throw error;
    }
  }

  private async webhookAt({ tenant, webhookId }: Address): Promise<Webhook | undefined> {
    return (await this.tenants.load(tenant)).webhooks.get(webhookId);
  }
}
