import { randomBytes } from 'node:crypto';
import { runIdOf, SERVICE_NAMES } from '@greenroom/contracts';
import { Refusal } from '@greenroom/documents';
import { greenroom, type Greenroom } from '@greenroom/sdk';
import type { StoreOptions } from './options.ts';

export interface Connection {
  client: Greenroom;
  /** False when the services run inside this process, and so end with it. */
  isRemote: boolean;
  /** Takes up what an earlier local process left undone in this run. A server does so by itself. */
  carryOn(runId: string): void;
}

/** Does a command's work through the API: that of GREENROOM_URL, or else of services started on the data folder. */
export async function connected<T>(
  { dataDir }: StoreOptions,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const { GREENROOM_URL: url, GREENROOM_API_KEY: key } = process.env;
  if (url) {
    if (!key) throw new Refusal('invalid', 'GREENROOM_URL is set, so set GREENROOM_API_KEY too.');
    return work({ client: greenroom({ url, key }), isRemote: true, carryOn() {} });
  }

  const { startServer } = await import('./server/start-server.ts');
  const processKey = randomBytes(32).toString('base64url');
  const server = await startServer({ dataDir, services: SERVICE_NAMES, host: '127.0.0.1', port: 0, processKey });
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
