import type { Warn } from './cluster-options.ts';
import { deliveryKey, type Delivery } from './delivery.ts';
import type { Outbox } from './mongodb/outbox.ts';
import type { WorkQueue } from './nats/work-queue.ts';

const SENT_AT_ONCE = 500;

/**
 * Queues what the log still owes one consumer. A writer sends its own deliveries as soon as it has committed; this
 * makes up for a writer that died first and for a queue that lost them. Every replica runs it, and it keeps no
 * position, so there is no leader to elect and nothing to lose.
 */
export class Relay {
  private owedBefore?: Set<string>;
  private isSweeping = false;

  constructor(
    private readonly consumer: string,
    private readonly outbox: Outbox,
    private readonly queue: WorkQueue,
    private readonly isInHand: (key: string) => boolean,
    private readonly warn: Warn,
  ) {}

  /** Sends what was owed at the last sweep too. Anything newer is most likely on its way. */
  async sweep(): Promise<void> {
    if (this.isSweeping) return;
    this.isSweeping = true;
    try {
      await this.queue.provide(this.consumer);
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
    const send = () => Promise.all(overdue.splice(0).map((delivery) => this.queue.ensureQueued(delivery)));
    for await (const deliveries of this.outbox.owedTo(this.consumer)) {
      for (const delivery of deliveries) {
        const key = deliveryKey(delivery);
        owed.add(key);
        if (!this.isInHand(key) && (this.owedBefore?.has(key) ?? true)) overdue.push(delivery);
      }
      if (overdue.length >= SENT_AT_ONCE) await send();
    }
    await send();
    this.owedBefore = owed;
  }
}
