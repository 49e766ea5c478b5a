import { createInbox, type Msg, type NatsConnection } from '@nats-io/transport-node';
import type { RequestHandler, Unsubscribe } from '@greenroom/backend';
import { Refusal } from '@greenroom/errors';
import { signOfLifeMs } from '../cluster-options.ts';
import { flushed } from './connect.ts';
import { openParcel, sendParcel } from './parcels.ts';
import { requestSubject } from './subjects.ts';

const NO_RESPONDERS = 503;
// Giving up on a request fails it, so its answerer gets longer than a worker, whose work only moves.
const SILENT_LEASES = 3;

type Reply = { value: unknown } | { refusal: Refusal } | { error: string };

function replyOf(error: unknown): Reply {
  return error instanceof Refusal ? { refusal: { ...error, message: error.message } } : { error: String(error) };
}

function valueOf(reply: Reply): unknown {
  if ('error' in reply) throw new Error(reply.error);
  if ('refusal' in reply) throw Object.assign(new Refusal(reply.refusal.kind, reply.refusal.message), reply.refusal);
  return reply.value;
}

/** Request and reply over core NATS. An answer may take any time, as long as its maker keeps sending empty messages. */
export class Requests {
  constructor(
    private readonly nats: NatsConnection,
    private readonly leaseMs: number,
  ) {}

  async answer(name: string, handle: RequestHandler): Promise<Unsubscribe> {
    const subscription = this.nats.subscribe(requestSubject(name), {
      queue: 'greenroom',
      // Replying fails only once the connection is closed, and the asker then hears the silence.
      callback: (error, request) => void (error ?? this.reply(request, handle).catch(() => undefined)),
    });
    await flushed(this.nats);
    return () => subscription.drain().catch(() => subscription.unsubscribe());
  }

  async request(name: string, payload: unknown): Promise<unknown> {
    const answered = Promise.withResolvers<Msg>();
    const giveUp = (why: string) => answered.reject(new Refusal('unavailable', why));
    const silence = setTimeout(giveUp, SILENT_LEASES * this.leaseMs, `The service behind ${name} fell silent.`);
    const inbox = this.nats.subscribe(createInbox(), {
      callback(error, message) {
        if (error || message.headers?.code === NO_RESPONDERS) giveUp(`No service answers ${name}.`);
        else if (message.data.length) answered.resolve(message);
        else silence.refresh();
      },
    });
    try {
      sendParcel(this.nats, requestSubject(name), { payload }, inbox.getSubject());
      const reply = await openParcel<Reply>(this.nats, await answered.promise).catch(() => {
        throw new Refusal('unavailable', `The answer to ${name} was cut short.`);
      });
      return valueOf(reply);
    } finally {
      clearTimeout(silence);
      inbox.unsubscribe();
    }
  }

  private async reply(request: Msg, handle: RequestHandler): Promise<void> {
    const working = setInterval(() => this.nats.isClosed() || request.respond(), signOfLifeMs(this.leaseMs)).unref();
    const reply = await openParcel<{ payload: unknown }>(this.nats, request)
      .then(({ payload }) => handle(payload))
      .then((value): Reply => ({ value }), replyOf);
    clearInterval(working);
    sendParcel(this.nats, request.reply ?? '', reply);
  }
}
