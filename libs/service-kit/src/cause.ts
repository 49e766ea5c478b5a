import type { Cause, SubscriberName, StoredEvent, Stream } from '@greenroom/contracts';

/** Where an event is in the log. */
export type Position = Stream & { version: number };

/** The cause of what a service appends in answer to an event. */
export const causedBy = (service: SubscriberName, event: StoredEvent): Cause => ({
  actor: service,
  causation: `${event.stream}@${event.version}`,
  trace: event.trace,
});

/** The position of the event that this one was appended in answer to. */
export function positionOfCause({ tenant, causation }: StoredEvent): Position {
  const [stream = '', version] = causation.split('@');
  return { tenant, stream, version: Number(version) };
}
