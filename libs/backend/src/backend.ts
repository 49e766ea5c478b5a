import type { Bus } from './bus.ts';
import type { DocumentStore } from './document-store.ts';
import type { EventLog } from './event-log.ts';

/** Everything that differs between the embedded and the clustered mode. */
export interface Backend {
  log: EventLog;
  bus: Bus;
  documents: DocumentStore;
  close(): Promise<void>;
}
