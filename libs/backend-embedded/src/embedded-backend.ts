import type { Backend } from '@greenroom/backend';
import type { StoredEvent, Subscriptions } from '@greenroom/contracts';
import { openDatabase } from './database.ts';
import { GroupCommit } from './group-commit.ts';
import { InProcessBus } from './in-process-bus.ts';
import { Outbox } from './outbox.ts';
import { SqliteDocumentStore } from './sqlite-document-store.ts';
import { SqliteEventLog } from './sqlite-event-log.ts';

export interface EmbeddedOptions {
  dataDir: string;
  subscriptions: Subscriptions;
  /** The database could not commit, as when the disk is full. Nothing acknowledged is lost. */
  onFailure: (error: unknown) => void;
}

export interface EmbeddedBackend extends Backend {
  /** Delivers what an earlier process left undone. That may spend money, so it waits to be asked for. */
  recover(wanted?: (event: StoredEvent, consumer: string) => boolean): void;
}

export function openEmbedded({ dataDir, subscriptions, onFailure }: EmbeddedOptions): EmbeddedBackend {
  const database = openDatabase(dataDir);
  const commits = new GroupCommit(database, onFailure);
  const outbox = new Outbox(database, commits, subscriptions);
  const bus = new InProcessBus(outbox);
  const leftOver = new Set(outbox.owed());
  return {
    log: new SqliteEventLog(database, commits, outbox, bus),
    documents: new SqliteDocumentStore(database, commits),
    bus,
    recover(wanted = () => true) {
      for (const delivery of leftOver) {
        if (!wanted(delivery.event, delivery.consumer)) continue;
        leftOver.delete(delivery);
        bus.deliver(delivery);
      }
    },
    async close() {
      commits.flush();
      database.close();
    },
  };
}
