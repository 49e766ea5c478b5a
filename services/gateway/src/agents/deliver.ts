import { setTimeout } from 'node:timers/promises';
import { Refusal } from '@greenroom/errors';

/** Long enough for another simulator to take over from one that died. */
const KEEP_TRYING_MS = 60_000;
const LONGEST_PAUSE_MS = 1000;

interface Ways<T> {
  /** To the worker that holds the conversation. */
  toHolder: () => Promise<T>;
  /** To any simulator, which takes it only if the conversation has ended. */
  asLate: () => Promise<T>;
  isStopping: () => boolean;
}

/** Keeps what an agent has sent until it is on record, by one way or the other. */
export async function deliver<T>({ toHolder, asLate, isStopping }: Ways<T>): Promise<T> {
  const giveUpAt = performance.now() + KEEP_TRYING_MS;
  for (let pause = 10; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    try {
      return await toHolder();
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'unavailable')) throw error;
    }
    try {
      return await asLate();
    } catch (error) {
      if (isStopping() || performance.now() > giveUpAt) throw error;
      await setTimeout(pause, undefined, { ref: false });
    }
  }
}
