import type { ConsumerMessages, JsMsg } from '@nats-io/jetstream';
import { EventTooNew, parseEvent, redeliveryDelayMs, type EventHandler, type EventLog } from '@greenroom/backend';
import type { StoredEvent } from '@greenroom/contracts';
import { heartbeatMs, type ClusterOptions } from './cluster-options.ts';
import { deliveryKey, type Delivery } from './delivery.ts';
import { streamOfChunk } from './mongodb/ids.ts';
import type { Outbox } from './mongodb/outbox.ts';
import type { WorkQueue } from './nats/work-queue.ts';
import { Relay } from './relay.ts';

/** Nothing waits for an acknowledgement, so they are batched into one write. */
const ACK_EVERY_MS = 200;

export interface WorkerParts {
  queue: WorkQueue;
  outbox: Outbox;
  log: EventLog;
}

/** One replica of a consumer: it takes deliveries, keeps their leases while it handles them, and acknowledges them. */
export class Worker {
  readonly relay: Relay;
  /** The latest message of each delivery that is being handled or acknowledged. */
  private readonly inProgress = new Map<string, JsMsg>();
  private handled: Delivery[] = [];
  private timers: NodeJS.Timeout[] = [];
  private acknowledging: Promise<unknown> = Promise.resolve();
  private pulling?: ConsumerMessages;

  constructor(
    private readonly consumer: string,
    private readonly handle: EventHandler,
    private readonly parts: WorkerParts,
    private readonly options: ClusterOptions,
  ) {
    this.relay = new Relay(consumer, parts.outbox, parts.queue, (key) => this.inProgress.has(key), options.warn);
  }

  async start(): Promise<void> {
    const { queue } = this.parts;
    this.pulling = await queue.pull(this.consumer, (delivery, message) => void this.take(delivery, message));
    const keepLeases = () => this.inProgress.forEach((message) => queue.canAnswer(message) && message.working());
    this.timers = [
      setInterval(keepLeases, heartbeatMs(this.options.leaseMs)),
      setInterval(() => this.acknowledge(), ACK_EVERY_MS),
      setInterval(() => void this.relay.sweep(), this.options.leaseMs / 2),
    ];
    void this.relay.sweepAll();
  }

  async stopTaking(): Promise<void> {
    await this.pulling?.close();
  }

  /** Acknowledges what is done, and hands the rest back so that another replica need not wait for its lease. */
  async close(): Promise<void> {
    await this.stopTaking();
    this.timers.forEach(clearInterval);
    this.acknowledge();
    await this.acknowledging;
    for (const key of this.inProgress.keys()) this.release(key, (message) => message.nak());
  }

  private async take(delivery: Delivery, message: JsMsg): Promise<void> {
    const key = deliveryKey(delivery);
    const isRepeat = this.inProgress.has(key);
    this.inProgress.set(key, message);
    if (isRepeat) return;
    const count = message.info.deliveryCount;
    try {
      const event = delivery.line ? parseEvent(delivery.line) : await this.eventOf(delivery);
      if (event) await this.handle(event, count);
      this.handled.push(delivery);
    } catch (error) {
      if (error instanceof EventTooNew) this.options.warn(error, 'a delivery waits for an upgraded process');
      this.release(key, (latest) => latest.nak(redeliveryDelayMs(count)));
    }
  }

  private async eventOf({ chunk, version }: Delivery): Promise<StoredEvent | undefined> {
    const [event] = await this.parts.log.read(streamOfChunk(chunk), { after: version - 1, limit: 1 });
    return event;
  }

  /**
   * Marks the deliveries done in the log before acking them in the queue. Otherwise the relay could see one as owed
   * but not queued, and publish it again.
   */
  private acknowledge(): void {
    const deliveries = this.handled;
    if (!deliveries.length) return;
    this.handled = [];
    const acknowledged = this.parts.outbox.markDone(deliveries).then(
      () => deliveries.forEach((delivery) => this.release(deliveryKey(delivery), (message) => message.ack())),
      (error: unknown) => {
        this.options.warn(error, 'deliveries could not be marked done');
        this.handled.push(...deliveries);
      },
    );
    this.acknowledging = this.acknowledging.then(() => acknowledged);
  }

  private release(key: string, answer: (message: JsMsg) => void): void {
    const message = this.inProgress.get(key);
    this.inProgress.delete(key);
    if (message && this.parts.queue.canAnswer(message)) answer(message);
  }
}
