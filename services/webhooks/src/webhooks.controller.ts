import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { idOf, Webhooks, type Answer, type Asked, type StoredEvent, type WebhookTopic } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Stopping, sweepAfter } from '@greenroom/service-kit';
import { Deliveries } from './deliveries.ts';
import { Dispatcher } from './dispatcher.ts';
import { Endpoints } from './endpoints.ts';

/** Turns events into deliveries, removes those of erased runs and deleted webhooks, and answers for the delivery log. */
@Controller()
export class WebhooksController {
  constructor(
    private readonly endpoints: Endpoints,
    private readonly deliveries: Deliveries,
    private readonly dispatcher: Dispatcher,
    private readonly stopping: Stopping,
  ) {}

  @EventPattern('RunStarted')
  onRunStarted(event: StoredEvent<'RunStarted'>) {
    return this.enqueue('run.started', event);
  }

  @EventPattern('RunFinished')
  onRunFinished(event: StoredEvent<'RunFinished'>) {
    return this.enqueue('run.finished', event);
  }

  @EventPattern('RunErased')
  async onRunErased(event: StoredEvent<'RunErased'>) {
    const remove = () => this.deliveries.removeOfRun(event.data.tenant, event.data.runId);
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
        return this.deliveries.removeOfRun(event.data.tenant, event.data.runId);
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
    const { tenant, version, time: at } = event;
    const runId = idOf(event);
    const webhooks = await this.endpoints.of(tenant);
    const listening = [...webhooks.values()].filter(({ topics, disabled }) => topics.includes(topic) && !disabled);
    for (const { id: webhookId } of listening) {
      // The id is derived from the event, so an event that is delivered twice makes one message. Ids sort by time.
      const id = `msg_${Date.parse(at)}_${runId}_${version}_${webhookId}`;
      const address = { tenant, webhookId, deliveryId: id };
      await this.deliveries.put(address, 1, { id, topic, runId, version, status: 'pending', tries: [], nextTryAt: at });
      await this.deliveries.remind({ ...address, at });
    }
    if (listening.length) await this.dispatcher.poll();
  }
}
