import type { Backend } from '@greenroom/backend';
import { ClusterBus } from './cluster-bus.ts';
import { ClusterEventLog } from './cluster-event-log.ts';
import type { ClusterOptions } from './cluster-options.ts';
import { Database } from './mongodb/database.ts';
import { MongoDocumentStore } from './mongodb/mongo-document-store.ts';
import { Outbox } from './mongodb/outbox.ts';
import { connectNats } from './nats/connect.ts';
import { AppendNotifications } from './nats/append-notifications.ts';
import { WorkQueue } from './nats/work-queue.ts';

export async function openCluster(options: ClusterOptions): Promise<Backend> {
  const database = await Database.open(options);
  const nats = await connectNats(options.natsUrl).catch(async (error: unknown) => {
    await database.close();
    throw error;
  });
  const queue = await WorkQueue.open(nats, options.leaseMs);
  const outbox = new Outbox(database);
  const log = new ClusterEventLog(database, queue, new AppendNotifications(nats), options.subscriptions);
  const documents = new MongoDocumentStore(database);
  const bus = new ClusterBus(nats, { queue, outbox, log }, documents, options);
  return {
    log,
    bus,
    documents,
    async close() {
      await bus.close();
      await Promise.all([nats.close(), database.close()]);
    },
  };
}
