import type { Backend } from '@greenroom/backend';
import type { StoredEvent, Subscriptions } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { InProcessBus } from './in-process-bus.ts';
import { Outbox } from './outbox.ts';
import { SqliteDocumentStore } from './sqlite-document-store.ts';
import { SqliteEventLog } from './sqlite-event-log.ts';
import { StoreThread } from './store-thread.ts';

export interface EmbeddedOptions {
  dataDir: string;
  subscriptions: Subscriptions;
  /** The database could not commit, as when the disk is full. Nothing acknowledged is lost. */
  onFailure: (error: unknown) => void;
}

export interface EmbeddedBackend extends Backend {
  /** Delivers what an earlier process left undone. That may call paid models, so it happens only on request. */
  recover(wanted?: (event: StoredEvent, consumer: string) => boolean): void;
}

export async function openEmbedded({ dataDir, subscriptions, onFailure }: EmbeddedOptions): Promise<EmbeddedBackend> {
  const store = await openStore(dataDir, onFailure);
  const outbox = new Outbox(store);
  const bus = new InProcessBus(outbox);
  const owed = await outbox.owed().catch(async (error: unknown) => {
    await store.close();
    throw error;
  });
  const unhandled = new Set(owed);
  return {
    log: new SqliteEventLog(store, bus, subscriptions),
    documents: new SqliteDocumentStore(store),
    bus,
    recover(wanted = () => true) {
      for (const delivery of unhandled) {
        if (!wanted(delivery.event, delivery.consumer)) continue;
        unhandled.delete(delivery);
        bus.deliver(delivery);
      }
    },
    close: () => store.close(),
  };
}

async function openStore(dataDir: string, onFailure: EmbeddedOptions['onFailure']): Promise<StoreThread> {
  const store = new StoreThread(dataDir, onFailure);
  const failure = await store.call('open').catch((error: Error) => error);
  if (!failure) return store;

  store.terminate();
  if (failure === 'in use') {
    throw new Refusal(
      'conflict',
      `Another Greenroom process is using ${dataDir}. Wait for it, or choose another --data-dir.`,
    );
  }
  if (failure === 'later format')
    throw new Refusal('invalid', `${dataDir} was written by a later Greenroom. Upgrade to open it.`);
  throw new Refusal('invalid', `${dataDir} cannot be used as a data folder: ${failure.message}`);
}
