import type { NatsConnection } from '@nats-io/transport-node';
import { Bus, type EventHandler, type RequestHandler, type Unsubscribe } from '@greenroom/backend';
import type { ClusterOptions } from './cluster-options.ts';
import { flushed } from './nats/connect.ts';
import { Requests } from './nats/requests.ts';
import { awaitPing } from './ping.ts';
import { Worker, type WorkerParts } from './worker.ts';

export class ClusterBus extends Bus {
  private readonly workers: Worker[] = [];
  private readonly requests: Requests;

  constructor(
    private readonly nats: NatsConnection,
    private readonly parts: WorkerParts,
    private readonly options: ClusterOptions,
  ) {
    super();
    this.requests = new Requests(nats, options.leaseMs);
    void this.sweepOnReconnect();
  }

  async consume(consumer: string, handle: EventHandler): Promise<Unsubscribe> {
    const worker = new Worker(consumer, handle, this.parts, this.options);
    this.workers.push(worker);
    await worker.start();
    return () => worker.stopTaking();
  }

  answer(subject: string, handle: RequestHandler): Promise<Unsubscribe> {
    return this.requests.answer(subject, handle);
  }

  request(subject: string, payload: unknown): Promise<unknown> {
    return this.requests.request(subject, payload);
  }

  override ping(): Promise<void> {
    return awaitPing('NATS', this.nats.rtt());
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
    await flushed(this.nats);
  }

  private async sweepOnReconnect(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type === 'disconnect') this.options.warn('The connection was lost.', 'NATS failed');
      if (type === 'reconnect') for (const { relay } of this.workers) void relay.sweepAll();
    }
  }
}
