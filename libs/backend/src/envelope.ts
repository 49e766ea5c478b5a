import { hash } from 'node:crypto';
import {
  UPCASTERS,
  versionOf,
  type Cause,
  type Head,
  type NewEvent,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

/** The head of a stream that has no events yet. */
export const EMPTY: Head = { version: 0, hash: '' };

export const hashOf = (line: string): string => hash('sha256', line, 'base64url');

/** An erased event stands in its chain with the hash that it had. */
export function headOf(last: Pick<StoredEvent, 'version' | 'line'> | undefined): Head {
  if (!last) return EMPTY;
  const { version, line, type, data } = last as StoredEvent;
  return { version, hash: type === 'EventErased' ? data.hash : hashOf(line) };
}

/** What takes an erased event's place. It is always the same, so an erasure can be repeated, and checked. */
export function blanked(event: StoredEvent): StoredEvent {
  if (event.type === 'EventErased') return event;
  const { tenant, stream, version, type, time, actor, commit, causation, previous, line } = event;
  const data = { type, hash: hashOf(line) };
  const blank = {
    tenant,
    stream,
    version,
    type: 'EventErased',
    schema: 1,
    time,
    actor,
    commit,
    causation,
    previous,
    data,
  };
  return { ...blank, line: JSON.stringify(blank) } as StoredEvent;
}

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
      schema: versionOf(type),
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

/** A later release wrote the event. Guessing at its meaning could give a wrong result, so it is not read at all. */
export class EventTooNew extends Refusal {
  constructor({ type, schema, stream, version }: StoredEvent, known?: number) {
    const what = known
      ? `version ${schema} of ${type}, and this Greenroom reads up to version ${known}`
      : `a ${type}, which this Greenroom does not know`;
    super('unavailable', `Event ${version} of ${stream} is ${what}. A later release wrote it: upgrade Greenroom.`);
  }
}

/** Reads a stored line. */
export function parseEvent(line: string): StoredEvent {
  const event = JSON.parse(line) as StoredEvent;
  event.line = line;
  return asRead(upcast(event));
}

/** A stored event as its readers see it: a copy from another installation stands for its original. */
export function asRead(event: StoredEvent): StoredEvent {
  if (event.type !== 'EventCopied') return event;
  // The original's line names the tenant that it was made in, which means nothing here.
  return { ...upcast(JSON.parse(event.data.line) as StoredEvent), ...event.data, tenant: event.tenant };
}

/**
 * Gives an event the body of its type's latest version. Its `line` and `schema` stay as stored, and so does its hash.
 */
function upcast(event: StoredEvent): StoredEvent {
  const { type, schema } = event;
  if (typeof type !== 'string' || !Number.isInteger(schema) || schema < 1) throw new Error('The line is not an event.');
  if (!Object.hasOwn(UPCASTERS, type)) throw new EventTooNew(event);
  if (schema === versionOf(type)) return event;
  if (schema > versionOf(type)) throw new EventTooNew(event, versionOf(type));
  const data = UPCASTERS[type].slice(schema - 1).reduce<object>((body, next) => next(body as never), event.data);
  return { ...event, data } as StoredEvent;
}
