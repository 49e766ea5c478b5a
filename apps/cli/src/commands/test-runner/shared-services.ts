// One process at a time can hold a data folder, and test runners start several at once. The first becomes the host: it
// lets the others work through its services, and stays until they have finished. Each guest holds a connection to the
// host, which closes however either of them dies.
import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { Refusal } from '@greenroom/errors';
import { greenroom, type Greenroom } from '@greenroom/sdk';
import { connected, type Connection } from '../../connect.ts';
import { announceServer, forgetServer, serverHolding, type LocalServer } from '../../local-server.ts';

/** Not `server.json`, since other commands would use the host without keeping it alive. */
const HOST_FILE = 'test-host.json';
const POLL_MS = 100;
const GREETING_MS = 2000;
const NOTICE_AFTER_MS = 5000;
const LONGEST_WAIT_MS = 10 * 60_000;

interface Host extends LocalServer {
  pid: number;
  port: number;
  /** What the host says to a guest that it admits. */
  greeting: string;
  settings: string;
}

interface Job {
  dataDir: string;
  signal: AbortSignal;
  work: (client: Greenroom) => Promise<void>;
  /** Called if the work is done, but this process must stay for its guests. */
  onStaying: () => void;
}

/** The host's settings apply to its guests' runs, so a process with another model or key waits for its own turn. */
function settingsHash(): string {
  const settings = Object.entries(process.env).filter(([name]) => /^(GREENROOM|OPENAI|OTEL)_|_proxy$/i.test(name));
  return hash('sha256', JSON.stringify(settings.sort(([a], [b]) => a.localeCompare(b))));
}

/** Does the work through whatever serves the data folder, as its host or a guest, or once it is free. */
export async function withSharedServices(job: Job): Promise<void> {
  const { dataDir, signal } = job;
  const startedAt = Date.now();
  for (let hasSaid = false; ; await setTimeout(POLL_MS)) {
    signal.throwIfAborted();
    if (await asGuest(job)) return;
    try {
      return await connected(job, (connection) =>
        connection.isRemote ? job.work(connection.client) : asHost(job, connection),
      );
    } catch (error) {
      const isHeld = error instanceof Refusal && error.code === 'conflict';
      if (!isHeld || Date.now() - startedAt > LONGEST_WAIT_MS) throw error;
    }
    if (hasSaid || Date.now() - startedAt < NOTICE_AFTER_MS) continue;
    console.error(`Waiting for another Greenroom process to finish with ${dataDir}.`);
    hasSaid = true;
  }
}

async function asHost({ dataDir, work, onStaying }: Job, { client, server }: Connection): Promise<void> {
  const greeting = randomUUID();
  const guests = new Set<Socket>();
  let onEmpty: (() => void) | undefined;
  const door = createServer({ allowHalfOpen: true }, (guest) => {
    const leave = () => {
      if (!guests.delete(guest)) return;
      // The last guest is let go only by this process's exit, so the folder is free when its test ends.
      if (onEmpty && !guests.size) onEmpty();
      else guest.end();
    };
    guests.add(guest);
    guest.on('end', leave).on('error', leave).resume().write(greeting);
  });
  await once(door.listen(0, '127.0.0.1'), 'listening');
  const { port } = door.address() as AddressInfo;
  const host: Host = { url: server.url, key: server.key, pid: process.pid, port, greeting, settings: settingsHash() };
  announceServer(dataDir, host, HOST_FILE);
  try {
    await work(client);
  } finally {
    if (guests.size) {
      onStaying();
      await new Promise<void>((resolve) => (onEmpty = resolve));
    }
    door.close();
    forgetServer(dataDir, HOST_FILE);
  }
}

/** Returns false if no host admits this process. */
async function asGuest({ dataDir, work }: Job): Promise<boolean> {
  const host = serverHolding<Host>(dataDir, HOST_FILE);
  if (host?.settings !== settingsHash() || !isRunning(host.pid)) return false;

  const socket = connect(host.port, '127.0.0.1').on('error', () => {});
  const closed = new Promise<void>((resolve) => socket.on('close', () => resolve()));
  const greeted = new Promise((resolve) => socket.on('data', (data) => resolve(String(data))));
  if ((await Promise.race([greeted, closed, setTimeout(GREETING_MS)])) !== host.greeting) {
    socket.destroy();
    return false;
  }
  const lost = closed.then(() => {
    throw new Refusal('unavailable', `The Greenroom process that held ${dataDir} ended before this run did.`);
  });
  try {
    await Promise.race([work(greenroom({ url: host.url, key: host.key })), lost]);
  } finally {
    socket.end();
    await closed;
  }
  return true;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
