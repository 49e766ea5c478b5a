import { Bus, redeliveryDelayMs, type EventHandler, type RequestHandler, type Unsubscribe } from '@greenroom/backend';
import { Refusal } from '@greenroom/errors';
import type { Delivery, Outbox } from './outbox.ts';

export class InProcessBus extends Bus {
  private readonly consumers = new Map<string, EventHandler>();
  private readonly requestHandlers = new Map<string, RequestHandler>();
  private withoutConsumer: Delivery[] = [];

  constructor(private readonly outbox: Outbox) {
    super();
  }

  async consume(consumer: string, handle: EventHandler): Promise<Unsubscribe> {
    this.consumers.set(consumer, handle);
    const waiting = this.withoutConsumer;
    this.withoutConsumer = [];
    for (const delivery of waiting) this.deliver(delivery);
    return async () => void this.consumers.delete(consumer);
  }

  deliver(delivery: Delivery, count = 1): void {
    const handle = this.consumers.get(delivery.consumer);
    if (!handle) return void this.withoutConsumer.push(delivery);
    handle(delivery.event, count)
      .then(() => this.outbox.acknowledge(delivery))
      .catch(() => setTimeout(() => this.deliver(delivery, count + 1), redeliveryDelayMs(count)).unref());
  }

  async answer(subject: string, handle: RequestHandler): Promise<Unsubscribe> {
    this.requestHandlers.set(subject, handle);
    return async () => void this.requestHandlers.delete(subject);
  }

  async request(subject: string, payload: unknown): Promise<unknown> {
    const handle = this.requestHandlers.get(subject);
    if (!handle) throw new Refusal('unavailable', `No service answers ${subject}.`);
    return handle(payload);
  }
}
