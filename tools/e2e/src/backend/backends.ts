import { afterAll, afterEach, beforeAll } from '@jest/globals';
import { EMPTY, type Backend } from '@greenroom/backend';
import { openCluster } from '@greenroom/backend-cluster';
import { openEmbedded } from '@greenroom/backend-embedded';
import { newId, type Head, type NewEvent, type Stream, type Subscriptions } from '@greenroom/contracts';
import { removeFolder, Servers, tempFolder, type Mode } from '@greenroom/testing';

export const LEASE_MS = 1000;
const cause = { actor: 'test', causation: 'test' };
const subscriptions: Subscriptions = { first: ['DeliveryParked'], second: ['DeliveryParked'] };

/** An event that both test consumers subscribe to. */
export const wanted = (text: string): NewEvent => ({
  type: 'DeliveryParked',
  data: { consumer: '', stream: '', version: 0, error: text },
});

/** An event that nobody subscribes to. */
export const unwanted = (text: string) => ({ ...wanted(text), type: 'TextShared' }) as unknown as NewEvent;

export const textOf = ({ data }: NewEvent): string => (data as { error: string }).error;

export const numbered = (count: number): string[] => Array.from({ length: count }, (_, index) => String(index + 1));

export const newStream = (tenant = newId()): Stream => ({ tenant, stream: `test/${newId()}` });

export async function append({ log }: Backend, stream: Stream, events: NewEvent[], after: Head = EMPTY): Promise<Head> {
  return (await log.append(stream, after, events, cause)).head;
}

/** Opens backends on one store for the enclosing `describe`, and closes them after each test. */
export function useBackends(mode: Mode) {
  const opened = new Set<Backend>();
  let folder: string;
  const backends = {
    servers: undefined as unknown as Servers,
    async open(leaseMs = LEASE_MS): Promise<Backend> {
      const backend = await (mode === 'cluster' ? clustered(backends.servers, leaseMs) : embedded(folder));
      opened.add(backend);
      return backend;
    },
    async close(backend: Backend): Promise<void> {
      opened.delete(backend);
      await backend.close();
    },
  };
  beforeAll(async () => {
    folder = tempFolder();
    if (mode === 'cluster') backends.servers = await Servers.start(folder);
  });
  afterEach(() => Promise.all([...opened].map((backend) => backends.close(backend))));
  afterAll(async () => {
    await backends.servers?.stop();
    await removeFolder(folder);
  });
  return backends;
}

const clustered = ({ mongodbUrl, natsUrl }: Servers, leaseMs: number) =>
  openCluster({ mongodbUrl, natsUrl, subscriptions, leaseMs, warn() {} });

async function embedded(dataDir: string): Promise<Backend> {
  const backend = await openEmbedded({ dataDir, subscriptions, onFailure() {} });
  backend.recover();
  return backend;
}

/** Consumes, and lists the texts of one tenant's events as they are handled. */
export async function collect({ bus }: Backend, consumer: string, tenant: string): Promise<string[]> {
  const texts: string[] = [];
  await bus.consume(consumer, async (event) => {
    if (event.tenant === tenant) texts.push(textOf(event));
  });
  return texts;
}
