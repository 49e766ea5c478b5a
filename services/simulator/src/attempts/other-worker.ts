import type { EventLog } from '@greenroom/backend';
import type { Stream } from '@greenroom/contracts';

/** Longer than a model may take over one answer by default. */
const SILENCE_MS = 150_000;

/**
 * Waits while another worker carries an attempt on. Acknowledging the delivery at once would lose the attempt if that
 * worker died. Rejecting it at once would have the two workers take turns, and pay for every model call twice.
 */
export async function awaitOtherWorker(log: EventLog, stream: Stream, stopping: AbortSignal): Promise<void> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), SILENCE_MS).unref();
  try {
    for await (const events of log.follow(stream, 0, AbortSignal.any([stopping, silence.signal]))) {
      if (events.some(({ type }) => type === 'ConversationEnded')) return;
      timer.refresh();
    }
  } finally {
    clearTimeout(timer);
  }
  stopping.throwIfAborted();
  throw new Error(`The worker that took over ${stream.stream} has gone silent.`);
}
