import type { Cause, ServiceName, StoredEvent } from '@greenroom/contracts';

/** The cause of what a service appends in answer to an event. */
export const causedBy = (service: ServiceName, event: StoredEvent): Cause => ({
  actor: service,
  causation: `${event.stream}@${event.version}`,
  trace: event.trace,
});
