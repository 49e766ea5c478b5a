import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  jetstreamManager,
  RetentionPolicy,
  type ConsumerMessages,
  type JetStreamManager,
  type JsMsg,
} from '@nats-io/jetstream';
import { nanos, type NatsConnection } from '@nats-io/transport-node';
import { Refusal } from '@greenroom/errors';
import type { Delivery } from '../delivery.ts';
import { ALL_WORK, workOf, workSubject } from './subjects.ts';

const STREAM = 'GREENROOM';
/** In characters, each of at most three bytes. For a longer event only its position is sent. */
const MAX_INLINE_LINE = 64 * 1024;
const MAX_IN_FLIGHT = 20_000;
// Pulls are small so that a stalled worker holds up few messages, and short so that a lost pull is soon repeated.
const PULL = { max_messages: 64, expires: 2000, bind: true };

// Each delivery has a subject of its own, which holds one message. So sending it again while it is queued does nothing.
const STREAM_CONFIG = {
  name: STREAM,
  subjects: [ALL_WORK],
  retention: RetentionPolicy.Workqueue,
  max_msgs_per_subject: 1,
  discard: DiscardPolicy.New,
  discard_new_per_subject: true,
};

const encode = ({ chunk, version, line = '' }: Delivery): string =>
  `${JSON.stringify([chunk, version])}\n${line.length > MAX_INLINE_LINE ? '' : line}`;

function decode(consumer: string, message: JsMsg): Delivery {
  const [place = '', line] = message.string().split('\n');
  const [chunk, version] = JSON.parse(place) as [string, number];
  return { consumer, chunk, version, line };
}

const ifMissing =
  <T>(code: number, create: () => Promise<T>) =>
  (error: unknown) =>
    error instanceof JetStreamApiError && error.code === code ? create() : Promise.reject(error);

/** Hands each delivery to one replica of its consumer, and to another if that one's lease expires. */
export class WorkQueue {
  private createdAt = 0;

  private constructor(
    private readonly nats: NatsConnection,
    private readonly manager: JetStreamManager,
    private readonly leaseMs: number,
  ) {}

  static async open(nats: NatsConnection, leaseMs: number): Promise<WorkQueue> {
    if (!nats.info?.jetstream) throw new Refusal('invalid', 'The NATS server needs JetStream. Start it with -js.');
    const queue = new WorkQueue(nats, await jetstreamManager(nats), leaseMs);
    await queue.ensureStream();
    return queue;
  }

  /** Makes the stream and the durable consumer where they are missing, as they are after NATS has lost its storage. */
  async ensureConsumer(consumer: string): Promise<void> {
    await this.ensureStream();
    const { consumers } = this.manager;
    const ack_wait = nanos(this.leaseMs);
    const config = {
      durable_name: consumer,
      filter_subject: workOf(consumer),
      ack_policy: AckPolicy.Explicit,
      ack_wait,
      max_ack_pending: MAX_IN_FLIGHT,
    };
    const info = await consumers
      .info(STREAM, consumer)
      .catch(ifMissing(JetStreamApiCodes.ConsumerNotFound, () => consumers.add(STREAM, config)));
    if (info.config.ack_wait !== ack_wait) await consumers.update(STREAM, consumer, { ack_wait });
  }

  /** Publishes without waiting for confirmation. If the message is lost, the relay publishes it again. */
  send(delivery: Delivery): void {
    if (!this.nats.isClosed()) this.nats.publish(workSubject(delivery), encode(delivery));
  }

  /** Resolves once the delivery is in the queue, and says whether it was there already. */
  async ensureQueued(delivery: Delivery): Promise<boolean> {
    try {
      await this.manager.jetstream().publish(workSubject(delivery), encode(delivery));
      return false;
    } catch (error) {
      if (!(error instanceof JetStreamApiError && error.message.includes('per subject'))) throw error;
      return true;
    }
  }

  /**
   * Call this when the queue holds a message for the consumer. NATS saves messages and consumers' positions apart, so
   * after a crash a consumer can be past a message that it never delivered, and whose presence blocks a new copy.
   * A new consumer starts from the first message. Only an idle one is replaced, so no work in progress is repeated.
   */
  async recreateIfIdle(consumer: string): Promise<void> {
    const { num_pending, num_ack_pending } = await this.manager.consumers.info(STREAM, consumer);
    if (num_pending || num_ack_pending) return;
    await this.manager.consumers.delete(STREAM, consumer);
    await this.ensureConsumer(consumer);
  }

  async pull(consumer: string, take: (delivery: Delivery, message: JsMsg) => void): Promise<ConsumerMessages> {
    await this.ensureConsumer(consumer);
    const source = await this.manager.jetstream().consumers.get(STREAM, consumer);
    return source.consume({ ...PULL, callback: (message) => take(decode(consumer, message), message) });
  }

  /**
   * A recreated stream restarts its sequence numbers, so acking a message of the old one would ack a different
   * message.
   */
  canAnswer(message: JsMsg): boolean {
    return !this.nats.isClosed() && message.time.getTime() >= this.createdAt;
  }

  private async ensureStream(): Promise<void> {
    const { streams } = this.manager;
    const { created } = await streams
      .info(STREAM)
      .catch(ifMissing(JetStreamApiCodes.StreamNotFound, () => streams.add(STREAM_CONFIG)));
    this.createdAt = Date.parse(created);
  }
}
