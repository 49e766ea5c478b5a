import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import {
  idOf,
  OPERATOR_TENANT,
  Webhooks,
  type Answer,
  type Asked,
  type ErasedRun,
  type StoredEvent,
  type WebhookTopic,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Stopping, sweepAfter } from '@greenroom/service-kit';
import { Deliveries } from './deliveries.ts';
import { Dispatcher } from './dispatcher.ts';
import { Endpoints } from './endpoints.ts';
import { Feed } from './feed.ts';

/**
 * Turns events into deliveries and feed items, removes the deliveries of erased runs and deleted webhooks, and answers
 * for the delivery log.
 */
@Controller()
export class WebhooksController {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly deliveries: Deliveries,
    private readonly dispatcher: Dispatcher,
    private readonly feed: Feed,
    private readonly stopping: Stopping,
  ) {}

  @EventPattern('RunStarted')
  async onRunStarted(event: StoredEvent<'RunStarted'>) {
    await Promise.all([this.feed.add(event), this.enqueue('run.started', event)]);
  }

  @EventPattern('RunFinished')
  async onRunFinished(event: StoredEvent<'RunFinished'>) {
    await Promise.all([this.feed.add(event), this.enqueue('run.finished', event)]);
  }

  @EventPattern('RunErased')
  async onRunErased(event: StoredEvent<'RunErased'>) {
    const remove = () => this.removeOfRun(event.data);
    await Promise.all([this.feed.add(event), remove()]);
    await sweepAfter(event, this.stopping.signal, remove);
  }

  @EventPattern('TenantErased')
  async onTenantErased(event: StoredEvent<'TenantErased'>) {
    const remove = () => this.deliveries.removeWhere(OPERATOR_TENANT, { tenantId: event.data.tenant });
    await remove();
    await sweepAfter(event, this.stopping.signal, remove);
  }

  @EventPattern('WebhookRemoved')
  onWebhookRemoved({ tenant, data }: StoredEvent<'WebhookRemoved'>) {
    return this.deliveries.removeAll(tenant, data.webhookId);
  }

  @EventPattern('TenantResumed')
  onTenantResumed({ tenant }: StoredEvent) {
    return this.deliveries.remindOfPending(tenant);
  }

  @MessagePattern(Webhooks.forward)
  onForwarded({ input: event }: Asked<typeof Webhooks.forward>): Answer<typeof Webhooks.forward> {
    switch (event.type) {
      case 'RunStarted':
        return this.onRunStarted(event);
      case 'RunFinished':
        return this.onRunFinished(event);
      case 'RunErased':
        return this.removeOfRun(event.data);
    }
  }

  @MessagePattern(Webhooks.deliveries)
  list({ caller, input }: Asked<typeof Webhooks.deliveries>): Answer<typeof Webhooks.deliveries> {
    return this.deliveries.list(caller.tenant, input.webhookId, input);
  }

  @MessagePattern(Webhooks.resend)
  async resend({ caller: { tenant }, input }: Asked<typeof Webhooks.resend>): Answer<typeof Webhooks.resend> {
    const reminder = { tenant, ...input, at: new Date().toISOString() };
    const delivery = await this.deliveries.update(reminder, (stored) => {
      if (!stored) throw new Refusal('not_found', 'There is no such delivery.');
      return { ...stored, status: 'pending', nextTryAt: reminder.at };
    });
    await this.deliveries.remind(reminder);
    return delivery;
  }

  private async enqueue(topic: WebhookTopic, event: StoredEvent): Promise<void> {
    const { version, time: at } = event;
    const runId = idOf(event);
    const listening = await this.endpoints.listeningTo(event.tenant, topic);
    for (const { owner, webhook } of listening) {
      // The id is derived from the event, so an event that is delivered twice makes one message. Ids sort by time.
      const id = `msg_${Date.parse(at)}_${runId}_${version}_${webhook.id}`;
      const address = { tenant: owner, webhookId: webhook.id, deliveryId: id };
      const about = { id, topic, runId, version, tenantId: webhook.allTenants ? event.tenant : undefined };
      await this.deliveries.put(address, 1, { ...about, status: 'pending', tries: [], nextTryAt: at });
      await this.deliveries.remind({ ...address, at });
    }
    if (listening.length) await this.dispatcher.poll();
  }

  private async removeOfRun({ tenant, runId }: ErasedRun): Promise<void> {
    await this.deliveries.removeWhere(OPERATOR_TENANT, { tenantId: tenant, runId });
    await this.deliveries.removeWhere(tenant, { runId });
  }
}
