import type { Warn } from './cluster-options.ts';
import { deliveryKey, type Delivery } from './delivery.ts';
import type { Outbox } from './mongodb/outbox.ts';
import type { WorkQueue } from './nats/work-queue.ts';

const SENT_AT_ONCE = 500;

/**
 * Republishes one consumer's deliveries that are still in the outbox. A writer publishes its own as soon as it has
 * committed, so this matters only when the writer died first or the queue lost them. Every replica runs it and it
 * stores no position, so it needs no leader.
 */
export class Relay {
  private owedBefore?: Set<string>;
  private isSweeping = false;

  constructor(
    private readonly consumer: string,
    private readonly outbox: Outbox,
    private readonly queue: WorkQueue,
    private readonly isInProgress: (key: string) => boolean,
    private readonly warn: Warn,
  ) {}

  /** Republishes only what was already owed at the previous sweep. Anything newer is most likely still in the queue. */
  async sweep(): Promise<void> {
    if (this.isSweeping) return;
    this.isSweeping = true;
    try {
      await this.queue.ensureConsumer(this.consumer);
      await this.resend();
    } catch (error) {
      this.warn(error, 'the relay could not sweep');
    } finally {
      this.isSweeping = false;
    }
  }

  /** Sends all that is owed, since the queue may have lost any of it. */
  sweepAll(): Promise<void> {
    this.owedBefore = undefined;
    return this.sweep();
  }

  private async resend(): Promise<void> {
    const owed = new Set<string>();
    const overdue: Delivery[] = [];
    let isAnyQueued = false;
    const send = async () => {
      const wereQueued = await Promise.all(overdue.splice(0).map((delivery) => this.queue.ensureQueued(delivery)));
      isAnyQueued ||= wereQueued.includes(true);
    };
    for await (const deliveries of this.outbox.owedTo(this.consumer)) {
      for (const delivery of deliveries) {
        const key = deliveryKey(delivery);
        owed.add(key);
        if (!this.isInProgress(key) && (this.owedBefore?.has(key) ?? true)) overdue.push(delivery);
      }
      if (overdue.length >= SENT_AT_ONCE) await send();
    }
    await send();
    this.owedBefore = owed;
    if (isAnyQueued) await this.queue.recreateIfIdle(this.consumer);
  }
}
