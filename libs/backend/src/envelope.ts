import { hash } from 'node:crypto';
import type { Cause, Head, NewEvent, StoredEvent, Stream } from '@greenroom/contracts';

/** The head of a stream that has no events yet. */
export const EMPTY: Head = { version: 0, hash: '' };

export const hashOf = (line: string): string => hash('sha256', line, 'base64url');

export const headOf = (last: Pick<StoredEvent, 'version' | 'line'> | undefined): Head =>
  last ? { version: last.version, hash: hashOf(last.line) } : EMPTY;

/** Turns new events into the next links of a stream's hash chain. */
export function chain(
  { tenant, stream }: Stream,
  after: Head,
  events: readonly (NewEvent & Pick<Cause, 'trace'>)[],
  { actor, causation, trace, time, commit }: Cause & { time: string; commit: string },
): { events: StoredEvent[]; head: Head } {
  let { version, hash: previous } = after;
  const stored = events.map(({ type, data, trace: ownTrace = trace }) => {
    const event = {
      tenant,
      stream,
      version: ++version,
      type,
      schema: 1,
      time,
      actor,
      commit,
      causation,
      trace: ownTrace,
      previous,
      data,
    } as StoredEvent;
    event.line = JSON.stringify(event);
    previous = hashOf(event.line);
    return event;
  });
  return { events: stored, head: { version, hash: previous } };
}

/** Reads a stored line. When an event's schema changes, this is where older ones are upcast. */
export function parseEvent(line: string): StoredEvent {
  const event = JSON.parse(line) as StoredEvent;
  event.line = line;
  return asRead(event);
}

/** A stored event as its readers see it: a copy from another installation stands for its original. */
export function asRead(event: StoredEvent): StoredEvent {
  if (event.type !== 'EventCopied') return event;
  // The original's line names the tenant that it was made in, which means nothing here.
  return { ...(JSON.parse(event.data.line) as StoredEvent), ...event.data, tenant: event.tenant };
}
