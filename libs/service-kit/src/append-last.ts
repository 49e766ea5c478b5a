import { headOf, retryOnConflict, type EventLog } from '@greenroom/backend';
import type { Cause, NewEvent, StoredEvent, Stream } from '@greenroom/contracts';

/** Appends an event that does not depend on those before it, wherever the stream ends by then. */
export async function appendLast(log: EventLog, stream: Stream, event: NewEvent, cause: Cause): Promise<StoredEvent> {
  const { events } = await retryOnConflict(stream, async () =>
    log.append(stream, headOf(await log.last(stream)), [event], cause),
  );
  return events[0]!;
}
