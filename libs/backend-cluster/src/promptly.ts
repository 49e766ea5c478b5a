import { setTimeout } from 'node:timers/promises';
import { Refusal } from '@greenroom/errors';

const PING_MS = 2000;

/** Waits for a server's answer to a ping, though not for as long as its client would. */
export async function promptly(server: string, ping: Promise<unknown>): Promise<void> {
  const answered = ping.then(
    () => true,
    () => false,
  );
  if (await Promise.race([answered, setTimeout(PING_MS, false, { ref: false })])) return;
  throw new Refusal('unavailable', `${server} does not answer.`);
}
