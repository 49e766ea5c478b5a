// The thread that owns the database, so that no conversation waits while another's step is flushed to disk.
// It runs without the bundler too, so it and store/ import nothing but Node.
import { backup, type DatabaseSync } from 'node:sqlite';
import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from 'node:worker_threads';
import { openDatabase } from './store/database.ts';
import type { Call, Operations, Reply } from './store/protocol.ts';
import { Scrubber } from './store/scrubber.ts';
import { Tables } from './store/tables.ts';

const port = parentPort as MessagePort;
let database: DatabaseSync;
let tables: Tables;
let scrubber: Scrubber;

const maintenance: Omit<Operations, keyof Tables> = {
  open() {
    const opened = openDatabase(workerData as string);
    if (typeof opened === 'string') return opened;
    database = opened;
    tables = new Tables(opened);
    scrubber = new Scrubber(opened);
    return undefined;
  },
  backUp: (file) => backup(database, file),
  scrub: () => scrubber.afterErasure(),
  close() {
    scrubber.rewriteIfDue();
    database.close();
  },
};

port.on('message', (first: Call[]) => {
  const calls = first.concat(...waiting());
  const {
    reads = [],
    writes = [],
    other = [],
  } = Object.groupBy(calls, ([, operation]) => {
    if (operation === 'rows' || operation === 'column') return 'reads';
    return operation === 'append' || operation === 'change' || operation === 'changeEach' ? 'writes' : 'other';
  });
  // Reads go first: they need not wait for the disk, and they only ever see what is durable.
  if (reads.length) port.postMessage(reads.map(read));
  if (writes.length) port.postMessage(commit(writes));
  for (const call of other) void maintain(call);
});

function* waiting(): Generator<Call[]> {
  for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) yield next.message as Call[];
}

const invoke = (target: object, [, operation, ...args]: Call): unknown =>
  Reflect.apply(Reflect.get(target, operation) as () => unknown, target, args);

const failed = ([id]: Call, error: unknown): Reply => [id, undefined, (error as Error).message];

function read(call: Call): Reply {
  try {
    return [call[0], invoke(tables, call)];
  } catch (error) {
    return failed(call, error);
  }
}

/** All the writes that are waiting share one transaction, and so one fsync. */
function commit(writes: Call[]): Reply[] {
  try {
    database.exec('BEGIN');
    const replies = writes.map((call): Reply => [call[0], invoke(tables, call)]);
    database.exec('COMMIT');
    return replies;
  } catch (error) {
    if (database.isOpen && database.isTransaction) database.exec('ROLLBACK');
    return writes.map((call) => failed(call, error));
  }
}

async function maintain(call: Call): Promise<void> {
  try {
    port.postMessage([[call[0], await invoke(maintenance, call)]]);
  } catch (error) {
    port.postMessage([failed(call, error)]);
  }
}
