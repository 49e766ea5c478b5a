import { Injectable } from '@nestjs/common';
import { Bus, EventLog } from '@greenroom/backend';
import {
  runStream,
  Webhooks,
  type DeliveryTry,
  type Webhook,
  type WebhookDelivery,
  type WebhookMessage,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Outbound, OutboundError } from '@greenroom/outbound';
import { referenceTo, Secrets } from '@greenroom/secrets';
import { ownSecretName, WEBHOOK_SECRET, type WebhookReminder } from '@greenroom/tenants';
import { decided } from '@greenroom/wording';
import { Deliveries, type Address } from './deliveries.ts';
import { Endpoints } from './endpoints.ts';
import { afterTry, GONE } from './retries.ts';

const TIMEOUT_MS = 15_000;
const LEASE_MS = TIMEOUT_MS + 5000;
const WITHHELD = "The run's own tenant can read why.";
const MAX_ANSWER_BYTES = 2 ** 20;

/** Makes one try at a delivery that is due, and records it. */
@Injectable()
export class Sender {
  constructor(
    private readonly deliveries: Deliveries,
    private readonly endpoints: Endpoints,
    private readonly bus: Bus,
    private readonly log: EventLog,
    private readonly secrets: Secrets,
    private readonly outbound: Outbound,
  ) {}

  async sendIfDue(reminder: WebhookReminder): Promise<void> {
    // The delivery stays pending, and gets a new reminder when its tenant is resumed.
    if ((await this.endpoints.tenant(reminder.tenant)).suspended) return this.deliveries.forget(reminder);
    const now = Date.now();
    const stored = await this.deliveries.get(reminder);
    let next = stored?.value.nextTryAt;
    if (stored && next && Date.parse(next) <= now) {
      // Postponing the next try acts as a lease: other replicas skip the delivery, and retry it if this one dies.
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
    const { tenantId = tenant } = delivery;
    const [webhook, { externalId }] = await Promise.all([this.webhookAt(address), this.endpoints.tenant(tenantId)]);
    const body = await messageOf(this.log, { tenantId, externalId }, delivery);
    if (!webhook || webhook.disabled || !body) return { ...delivery, status: 'failed', nextTryAt: undefined };

    const tried = await this.post(tenant, webhook, delivery.id, body);
    if (tried.status === GONE) {
      const caller = { tenant, actor: 'webhooks', causation: `delivery/${delivery.id}` };
      await this.bus.ask(Webhooks.disable, caller, { webhookId });
    }
    return afterTry(delivery, tried, Date.now(), Math.random());
  }

  private async post(tenant: string, webhook: Webhook, id: string, body: string): Promise<DeliveryTry> {
    const { Webhook: Signer } = await import('standardwebhooks');
    const now = new Date();
    const limits = { timeoutMs: TIMEOUT_MS, maxBytes: MAX_ANSWER_BYTES, followRedirects: false };
    try {
      const secret = webhook.hasOwnSecret
        ? await this.secrets.reveal(tenant, referenceTo(ownSecretName(webhook.id)), webhook.url)
        : this.secrets.webhookSecret(tenant, webhook.id);
      // It is a saved secret, so someone may have deleted or replaced it.
      if (!WEBHOOK_SECRET.test(secret)) throw new Refusal('invalid', "The webhook's secret has been replaced.");
      const headers = {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': new Signer(secret).sign(id, now, body),
      };
      const request = { url: new URL(webhook.url), method: 'POST', headers, body, ...limits };
      return { at: now.toISOString(), status: (await this.outbound.for(tenant).request(request)).status };
    } catch (error) {
      if (error instanceof OutboundError || error instanceof Refusal)
        return { at: now.toISOString(), error: error.message };
      throw error;
    }
  }

  private async webhookAt({ tenant, webhookId }: Address): Promise<Webhook | undefined> {
    return (await this.endpoints.tenant(tenant)).webhooks.get(webhookId);
  }
}

/** A delivery's body, the same on every try. There is none once its run has been erased. */
async function messageOf(log: EventLog, of: { tenantId: string; externalId?: string }, delivery: WebhookDelivery) {
  const { topic, runId, version } = delivery;
  const stream = runStream(of.tenantId, runId);
  const [[started], [event]] = await Promise.all([
    log.read(stream, { limit: 1 }),
    log.read(stream, { after: version - 1, limit: 1 }),
  ]);
  if (started?.type !== 'RunStarted' || !event) return undefined;
  const { kind, suiteId, suiteName, number, total, labels } = started.data.run;
  // A comparison may have grown since it started.
  const result = event.type === 'RunFinished' ? { ...event.data, total: decided(event.data.counts) } : {};
  const data: WebhookMessage['data'] = {
    ...of,
    runId,
    version,
    kind,
    suiteId,
    suiteName,
    number,
    total,
    labels,
    ...result,
  };
  // A fault's message can quote the conversation, which is not for the operator.
  if (delivery.tenantId && data.reworkFailure) data.reworkFailure = { ...data.reworkFailure, message: WITHHELD };
  return JSON.stringify({ type: topic, timestamp: event.time, data } satisfies WebhookMessage);
}
