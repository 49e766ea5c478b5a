import type { Cause, Head, NewEvent, Stream } from '@greenroom/contracts';
import { EMPTY } from './envelope.ts';
import { VersionConflict, type EventLog } from './event-log.ts';

/** Repeats work that reads a stream and appends to it, for as long as another writer gets in between the two. */
export async function retryOnConflict<T>({ stream }: Stream, work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof VersionConflict) || error.stream !== stream) throw error;
    }
  }
}

/** Writes a stream's first events, and gives its head. It gives nothing if the stream is there already. */
export async function beginStream(
  log: EventLog,
  stream: Stream,
  events: NewEvent[],
  cause: Cause,
): Promise<Head | undefined> {
  try {
    return (await log.append(stream, EMPTY, events, cause)).head;
  } catch (error) {
    if (!(error instanceof VersionConflict)) throw error;
    return undefined;
  }
}
