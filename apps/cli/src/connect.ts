import { existsSync } from 'node:fs';
import { runIdOf, SERVICE_NAMES } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { greenroom, type Greenroom, type GreenroomOptions } from '@greenroom/sdk';
import { forgetServer, newProcessKey, serverHolding } from './local-server.ts';
import type { StoreOptions } from './options.ts';
import { capYoungGeneration, slowHeapGrowth } from './server/heap-limits.ts';

export interface Connection {
  client: Greenroom;
  /** The client's address and key. */
  server: GreenroomOptions;
  /** False when the services run inside this process, and so end with it. */
  isRemote: boolean;
  /** Restarts the work that an interrupted local command left in this run. A server does that by itself. */
  resumeRun(runId: string): void;
}

const remote = (server: GreenroomOptions): Connection => ({
  client: greenroom(server),
  server,
  isRemote: true,
  resumeRun() {},
});

/** A `fetch` that obeys the proxy variables, if any is set. Node's own ignores them. */
async function proxiedFetch(): Promise<typeof fetch | undefined> {
  const variables = Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
  if (!variables.length) return undefined;
  const [{ HttpClient }, { readSettings }] = await Promise.all([
    import('@greenroom/outbound'),
    import('@greenroom/settings'),
  ]);
  return new HttpClient(readSettings(Object.fromEntries(variables))).fetcher({
    timeoutMs: Infinity,
    maxBytes: Infinity,
  });
}

/**
 * Where a command's own gateway listens, which is where agents send their tool calls: GREENROOM_LISTEN, or else
 * loopback, on the port that GREENROOM_PUBLIC_URL names or any free one.
 */
function localAddress({ GREENROOM_LISTEN, GREENROOM_PUBLIC_URL = '' }: NodeJS.ProcessEnv) {
  const given = GREENROOM_LISTEN ? URL.parse(`tcp://${GREENROOM_LISTEN}`) : undefined;
  const port = given?.port || URL.parse(GREENROOM_PUBLIC_URL)?.port;
  const host = given?.hostname.replace(/^\[|\]$/g, '') || '127.0.0.1';
  return { host, port: Number(port ?? 0), takesKeylessTraces: /^(localhost|127\.[\d.]+|::1)$/.test(host) };
}

/** For a command that would mislead if a mistyped folder were made, empty, for it. */
export function refuseMissingFolder({ dataDir }: StoreOptions): void {
  const { GREENROOM_URL, GREENROOM_MONGODB_URL } = process.env;
  if (!GREENROOM_URL && !GREENROOM_MONGODB_URL && !existsSync(dataDir))
    throw new Refusal('invalid', `There is no data folder ${dataDir}. Check --data-dir.`);
}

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
    return work(remote({ url, key, fetch: await proxiedFetch() }));
  }

  capYoungGeneration();
  const { startServer } = await import('./server/start-server.ts');
  const processKey = newProcessKey();
  let server;
  try {
    server = await startServer({ dataDir, services: SERVICE_NAMES, ...localAddress(process.env), processKey });
  } catch (error) {
    // Use the saved address only when the folder turns out to be locked. A server that was killed leaves a stale one.
    const holder = error instanceof Refusal && error.kind === 'conflict' && serverHolding(dataDir);
    if (!holder) throw error;
    return work(remote(holder));
  }
  slowHeapGrowth();
  forgetServer(dataDir);
  server.recover(({ type }, consumer) => consumer === 'results-projection' || type === 'ContentErased');
  const local = { url: server.url!, key: processKey };
  try {
    return await work({
      client: greenroom(local),
      server: local,
      isRemote: false,
      resumeRun: (runId) => server.recover((event) => runIdOf(event) === runId),
    });
  } finally {
    await server.close();
  }
}
