import { setTimeout } from 'node:timers/promises';
import { Refusal } from '@greenroom/errors';

const PING_MS = 2000;

/** Rejects if a ping fails or takes over two seconds. The clients' own time-outs are too long for a health check. */
export async function awaitPing(server: string, ping: Promise<unknown>): Promise<void> {
  const answered = ping.then(
    () => true,
    () => false,
  );
  if (await Promise.race([answered, setTimeout(PING_MS, false, { ref: false })])) return;
  throw new Refusal('unavailable', `${server} does not answer.`);
}
