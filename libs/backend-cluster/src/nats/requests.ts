import { createInbox, type Msg, type NatsConnection } from '@nats-io/transport-node';
import type { RequestHandler, Unsubscribe } from '@greenroom/backend';
import { Refusal } from '@greenroom/errors';
import { heartbeatMs } from '../cluster-options.ts';
import { flushed } from './connect.ts';
import { receiveJson, sendJson } from './large-messages.ts';
import { requestSubject } from './subjects.ts';

const NO_RESPONDERS = 503;
// A request that times out fails, while an expired lease only moves work to another replica. So requests get longer.
const TIMEOUT_IN_LEASES = 3;

type Reply = { value: unknown } | { refusal: Refusal } | { error: string };

function replyOf(error: unknown): Reply {
  return error instanceof Refusal ? { refusal: { ...error, message: error.message } } : { error: String(error) };
}

function valueOf(reply: Reply): unknown {
  if ('error' in reply) throw new Error(reply.error);
  if ('refusal' in reply) throw Object.assign(new Refusal(reply.refusal.kind, reply.refusal.message), reply.refusal);
  return reply.value;
}

/** Request and reply over core NATS. A handler may take any time: it sends empty messages as heartbeats meanwhile. */
export class Requests {
  constructor(
    private readonly nats: NatsConnection,
    private readonly leaseMs: number,
  ) {}

  async answer(name: string, handle: RequestHandler): Promise<Unsubscribe> {
    const subscription = this.nats.subscribe(requestSubject(name), {
      queue: 'greenroom',
      // Replying fails only once the connection is closed, and the requester then times out.
      callback: (error, request) => void (error ?? this.reply(request, handle).catch(() => undefined)),
    });
    await flushed(this.nats);
    return () => subscription.drain().catch(() => subscription.unsubscribe());
  }

  async request(name: string, payload: unknown): Promise<unknown> {
    const answered = Promise.withResolvers<Msg>();
    const giveUp = (why: string) => answered.reject(new Refusal('unavailable', why));
    const silence = setTimeout(giveUp, TIMEOUT_IN_LEASES * this.leaseMs, `The service behind ${name} fell silent.`);
    const inbox = this.nats.subscribe(createInbox(), {
      callback(error, message) {
        if (error || message.headers?.code === NO_RESPONDERS) giveUp(`No service answers ${name}.`);
        else if (message.data.length) answered.resolve(message);
        else silence.refresh();
      },
    });
    try {
      sendJson(this.nats, requestSubject(name), { payload }, inbox.getSubject());
      const reply = await receiveJson<Reply>(this.nats, await answered.promise).catch(() => {
        throw new Refusal('unavailable', `The answer to ${name} was cut short.`);
      });
      return valueOf(reply);
    } finally {
      clearTimeout(silence);
      inbox.unsubscribe();
    }
  }

  private async reply(request: Msg, handle: RequestHandler): Promise<void> {
    const working = setInterval(() => this.nats.isClosed() || request.respond(), heartbeatMs(this.leaseMs)).unref();
    const reply = await receiveJson<{ payload: unknown }>(this.nats, request)
      .then(({ payload }) => handle(payload))
      .then((value): Reply => ({ value }), replyOf);
    clearInterval(working);
    sendJson(this.nats, request.reply ?? '', reply);
  }
}
