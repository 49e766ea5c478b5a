import { Controller, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { idOf, type StoredEvent, type WebhookTopic } from '@greenroom/contracts';
import { Batches, Logger, Stopping } from '@greenroom/service-kit';
import type { WebhookReminder } from '@greenroom/tenants';
import { Tenants } from '../tenants/tenants.ts';
import { Courier } from './courier.ts';
import { Deliveries } from './deliveries.ts';

const LOOK_EVERY_MS = 1000;
/** So that one tenant's slow endpoints hold up nobody else's. */
const SENDING_PER_TENANT = 8;

/** Turns events into deliveries, and hands those that are due to the courier. */
@Controller()
export class Dispatcher implements OnModuleInit, OnModuleDestroy {
  /** By tenant and reminder. */
  private readonly sending = new Map<string, Map<string, Promise<void>>>();
  private readonly looks = new Batches<void>(() => this.sendDue());
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly tenants: Tenants,
    private readonly deliveries: Deliveries,
    private readonly courier: Courier,
    private readonly logger: Logger,
    private readonly stopping: Stopping,
  ) {}

  onModuleInit(): void {
    this.timer = setInterval(() => void this.look(), LOOK_EVERY_MS).unref();
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all(this.sending.values().flatMap((sends) => sends.values()));
  }

  @EventPattern('RunStarted')
  onStarted(event: StoredEvent) {
    return this.announce('run.started', event);
  }

  @EventPattern('RunFinished')
  onFinished(event: StoredEvent) {
    return this.announce('run.finished', event);
  }

  private async announce(topic: WebhookTopic, event: StoredEvent): Promise<void> {
    const { tenant, version, time: at } = event;
    const runId = idOf(event);
    const { webhooks } = await this.tenants.load(tenant);
    const listening = [...webhooks.values()].filter(({ topics, disabled }) => topics.includes(topic) && !disabled);
    for (const { id: webhookId } of listening) {
      // The id follows from the event, so that an event delivered twice makes one message. It sorts by time.
      const id = `msg_${Date.parse(at)}_${runId}_${version}_${webhookId}`;
      const address = { tenant, webhookId, deliveryId: id };
      await this.deliveries.put(address, 1, { id, topic, runId, version, status: 'pending', tries: [], nextTryAt: at });
      await this.deliveries.remind({ ...address, at });
    }
    if (listening.length) await this.look();
  }

  private look(): Promise<void> {
    return this.looks.add('', undefined).catch((err: unknown) => this.logger.warn({ err }, 'webhooks are held up'));
  }

  private async sendDue(): Promise<void> {
    for await (const { key, value } of this.deliveries.due(new Date().toISOString())) this.send(key, value);
  }

  private send(key: string, reminder: WebhookReminder): void {
    const { tenant } = reminder;
    const sends = this.sending.get(tenant) ?? new Map<string, Promise<void>>();
    if (sends.has(key) || sends.size >= SENDING_PER_TENANT) return;
    const done = (hasMore: boolean) => {
      sends.delete(key);
      if (!sends.size) this.sending.delete(tenant);
      if (hasMore && !this.stopping.signal.aborted) void this.look();
    };
    const sent = this.courier.attend(reminder).then(
      () => done(sends.size === SENDING_PER_TENANT),
      (err: unknown) => {
        this.logger.warn({ err, tenant }, 'a webhook is held up');
        done(false);
      },
    );
    this.sending.set(tenant, sends.set(key, sent));
  }
}
