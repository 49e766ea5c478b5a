import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Batches, Logger, Stopping } from '@greenroom/service-kit';
import type { WebhookReminder } from '@greenroom/tenants';
import { Deliveries } from './deliveries.ts';
import { Sender } from './sender.ts';

const POLL_MS = 1000;
/** The limit is for each tenant, so that one tenant's slow endpoints do not delay another's. */
const SENDING_PER_TENANT = 8;

/** Polls for deliveries that are due, and starts sending them. */
@Injectable()
export class Dispatcher implements OnModuleInit, OnModuleDestroy {
  /** The sends in flight, by tenant and then by reminder key. */
  private readonly sending = new Map<string, Map<string, Promise<void>>>();
  private readonly polls = new Batches<void>(() => this.sendDue());
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly deliveries: Deliveries,
    private readonly sender: Sender,
    private readonly logger: Logger,
    private readonly stopping: Stopping,
  ) {}

  onModuleInit(): void {
    this.timer = setInterval(() => void this.poll(), POLL_MS).unref();
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all(this.sending.values().flatMap((sends) => sends.values()));
  }

  poll(): Promise<void> {
    return this.polls.add('', undefined).catch((err: unknown) => this.logger.warn({ err }, 'webhooks are held up'));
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
      if (hasMore && !this.stopping.signal.aborted) void this.poll();
    };
    const sent = this.sender.sendIfDue(reminder).then(
      () => done(sends.size === SENDING_PER_TENANT),
      (err: unknown) => {
        this.logger.warn({ err, tenant }, 'a webhook is held up');
        done(false);
      },
    );
    this.sending.set(tenant, sends.set(key, sent));
  }
}
