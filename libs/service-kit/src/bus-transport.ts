import { setTimeout } from 'node:timers/promises';
import { Server, type CustomTransportStrategy } from '@nestjs/microservices';
import { isObservable, lastValueFrom } from 'rxjs';
import { beginStream, EventTooNew, type Unsubscribe } from '@greenroom/backend';
import { idOf, parkedStream, SUBSCRIPTIONS, type SubscriberName, type StoredEvent } from '@greenroom/contracts';
import { causedBy } from './cause.ts';
import type { Platform, Stopping } from './platform.ts';

const PARK_AT_FAILED_DELIVERY = 8;
const DRAIN_MS = 10_000;

/** Connects a service's `@EventPattern` and `@MessagePattern` methods to the bus. */
export class BusTransport extends Server implements CustomTransportStrategy {
  private readonly working = new Set<Promise<unknown>>();
  private subscriptions: Unsubscribe[] = [];

  constructor(
    private readonly service: SubscriberName,
    private readonly platform: Platform,
    private readonly stopping: Stopping,
  ) {
    super();
  }

  listen(done: (error?: unknown) => void): void {
    const { bus } = this.platform.backend;
    const requests = [...this.getHandlers()].filter(([, handler]) => !handler.isEventHandler);
    const subscribing = requests.map(([subject]) => bus.answer(subject, (payload) => this.call(subject, payload)));
    if (SUBSCRIPTIONS[this.service].length) {
      subscribing.push(bus.consume(this.service, (event, delivery) => this.consume(event, delivery)));
    }
    Promise.all(subscribing).then((subscriptions) => {
      this.subscriptions = subscriptions;
      done();
    }, done);
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.subscriptions.map((unsubscribe) => unsubscribe()));
    await Promise.race([Promise.allSettled(this.working), setTimeout(DRAIN_MS, undefined, { ref: false })]);
  }

  private async consume(event: StoredEvent, delivery: number): Promise<void> {
    const { erased } = this.platform.backend.log;
    try {
      if (!erased.has(event)) await this.call(event.type, event);
    } catch (error) {
      if (erased.has(event)) return;
      if (this.stopping.signal.aborted) throw error;
      const { tenant, stream, version } = event;
      this.platform.logger.error(
        { err: error, service: this.service, tenant, stream, version, delivery },
        'handler failed',
      );
      // During a rolling upgrade the delivery waits, for as long as it takes, for a process that can read the stream.
      if (error instanceof EventTooNew) throw error;
      if (delivery < PARK_AT_FAILED_DELIVERY || event.type === 'DeliveryParked') throw error;
      await this.park(event, error);
    }
  }

  private async park(event: StoredEvent, error: unknown): Promise<void> {
    const { tenant, stream, version } = event;
    const parked = parkedStream(tenant, `${idOf(event)}.${event.type}.${version}.${this.service}`);
    const data = { consumer: this.service, stream, version, error: String(error) };
    const { log } = this.platform.backend;
    await beginStream(log, parked, [{ type: 'DeliveryParked', data }], causedBy(this.service, event));
  }

  private async call(pattern: string, payload: unknown): Promise<unknown> {
    const handler = this.getHandlerByPattern(pattern);
    if (!handler) throw new Error(`${this.service} has no handler for ${pattern}.`);
    // Nest wraps errors and intercepted results in an Observable, which does nothing until it is drained.
    const answer = handler(payload).then((result: unknown) =>
      isObservable(result) ? lastValueFrom(result, { defaultValue: undefined }) : result,
    );
    this.working.add(answer);
    return answer.finally(() => this.working.delete(answer));
  }

  on(): never {
    throw new Error('The bus has no connection events.');
  }

  unwrap<T>(): T {
    return this.platform.backend.bus as T;
  }
}
