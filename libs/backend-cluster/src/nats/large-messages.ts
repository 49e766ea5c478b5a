import { createInbox, headers, type Msg, type NatsConnection } from '@nats-io/transport-node';

const PART_COUNT_HEADER = 'Greenroom-Parcel';
const PART_WAIT_MS = 30_000;
/** Leaves room for headers, which count towards the server's limit. */
const HEADROOM = 1024;

/**
 * Sends JSON of any size. What does not fit one message stays with the sender, and the receiver fetches it a part
 * at a time. It may hold secrets, so it is never stored on the way.
 */
export function sendJson(nats: NatsConnection, subject: string, value: unknown, reply?: string): void {
  const bytes = Buffer.from(JSON.stringify(value));
  const partSize = (nats.info?.max_payload ?? 2 ** 20) - HEADROOM;
  if (bytes.length <= partSize) return nats.publish(subject, bytes, { reply });

  const parts = Math.ceil(bytes.length / partSize);
  const source = nats.subscribe(createInbox(), {
    max: parts,
    callback(error, request) {
      if (error) return;
      const start = Number(request.string()) * partSize;
      abandon.refresh();
      request.respond(bytes.subarray(start, start + partSize));
    },
  });
  const abandon = setTimeout(() => source.unsubscribe(), PART_WAIT_MS).unref();
  void source.closed.then(() => clearTimeout(abandon));
  const partCount = headers();
  partCount.set(PART_COUNT_HEADER, String(parts));
  nats.publish(subject, source.getSubject(), { reply, headers: partCount });
}

export async function receiveJson<T>(nats: NatsConnection, message: Msg): Promise<T> {
  const count = Number(message.headers?.get(PART_COUNT_HEADER));
  if (!count) return message.json<T>();
  const parts: Uint8Array[] = [];
  while (parts.length < count) {
    parts.push((await nats.request(message.string(), String(parts.length), { timeout: PART_WAIT_MS })).data);
  }
  return JSON.parse(Buffer.concat(parts).toString()) as T;
}
