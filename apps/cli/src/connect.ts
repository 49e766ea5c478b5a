import { runIdOf, SERVICE_NAMES } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { greenroom, type Greenroom, type GreenroomOptions } from '@greenroom/sdk';
import { localAddress } from './local-address.ts';
import { forgetServer, newProcessKey, serverHolding } from './local-server.ts';
import type { StoreOptions } from './options.ts';
import { capYoungGeneration, slowHeapGrowth } from './server/heap-limits.ts';

export interface Connection {
  client: Greenroom;
  /** False when the services run inside this process, and so end with it. */
  isRemote: boolean;
  /** Takes up what an earlier local process left undone in this run. A server does so by itself. */
  carryOn(runId: string): void;
}

const remote = (server: GreenroomOptions): Connection => ({ client: greenroom(server), isRemote: true, carryOn() {} });

/**
 * Does a command's work through the API: that of GREENROOM_URL, of the `serve` that holds the data folder,
 * or else of services started on that folder.
 */
export async function connected<T>(
  { dataDir }: StoreOptions,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const { GREENROOM_URL: url, GREENROOM_API_KEY: key } = process.env;
  if (url) {
    if (!key) throw new Refusal('invalid', 'GREENROOM_URL is set, so set GREENROOM_API_KEY too.');
    return work(remote({ url, key }));
  }

  capYoungGeneration();
  const { startServer } = await import('./server/start-server.ts');
  const processKey = newProcessKey();
  let server;
  try {
    server = await startServer({ dataDir, services: SERVICE_NAMES, ...localAddress(process.env), processKey });
  } catch (error) {
    // Only the folder's lock shows that a server is alive: one that was killed leaves its address behind.
    const holder = error instanceof Refusal && error.kind === 'conflict' && serverHolding(dataDir);
    if (!holder) throw error;
    return work(remote(holder));
  }
  slowHeapGrowth();
  forgetServer(dataDir);
  server.recover((_, consumer) => consumer === 'results-projection');
  try {
    return await work({
      client: greenroom({ url: server.url!, key: processKey }),
      isRemote: false,
      carryOn: (runId) => server.recover((event) => runIdOf(event) === runId),
    });
  } finally {
    await server.close();
  }
}
