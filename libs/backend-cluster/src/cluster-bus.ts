import type { NatsConnection } from '@nats-io/transport-node';
import { Bus, type DocumentStore, type EventHandler, type RequestHandler, type Unsubscribe } from '@greenroom/backend';
import type { ClusterOptions } from './cluster-options.ts';
import { Membership } from './membership.ts';
import { flushed } from './nats/connect.ts';
import { Requests } from './nats/requests.ts';
import { awaitPing } from './ping.ts';
import { Worker, type WorkerParts } from './worker.ts';

export class ClusterBus extends Bus {
  private readonly workers: Worker[] = [];
  private readonly requests: Requests;
  private readonly membership: Membership;

  constructor(
    private readonly nats: NatsConnection,
    private readonly parts: WorkerParts,
    documents: DocumentStore,
    private readonly options: ClusterOptions,
  ) {
    super();
    this.requests = new Requests(nats, options.leaseMs);
    this.membership = new Membership(this.requests, documents, options);
    void this.followConnection();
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

  override join(role: string): Promise<Unsubscribe> {
    return this.membership.join(role);
  }

  override epochOf(role: string): Promise<string | undefined> {
    return this.membership.epochOf(role);
  }

  override ping(): Promise<void> {
    return awaitPing('NATS', this.nats.rtt());
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.close()));
    await flushed(this.nats);
  }

  private async followConnection(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type === 'disconnect' || type === 'reconnect') this.membership.onConnection(type === 'reconnect');
      if (type === 'disconnect') this.options.warn('The connection was lost.', 'NATS failed');
      if (type === 'reconnect') for (const { relay } of this.workers) void relay.sweepAll();
    }
  }
}
