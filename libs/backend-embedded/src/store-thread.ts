import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Call, Operations, Reply } from './store/protocol.ts';

const WORKER = new URL(`store-worker${extname(import.meta.url)}`, import.meta.url);
// Sending a full batch before the event loop turns lets the database thread commit while this one keeps working.
const CALLS_PER_MESSAGE = 32;

type Result<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

/** Calls the thread that owns the database. */
export class StoreThread {
  private readonly worker: Worker;
  private readonly pending = new Map<number, Omit<PromiseWithResolvers<never>, 'promise'>>();
  private unsent: Call[] = [];
  private lastId = 0;
  private isClosed = false;

  constructor(
    dataDir: string,
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.worker = new Worker(WORKER, { workerData: dataDir, resourceLimits: { maxYoungGenerationSizeMb: 4 } });
    this.worker.on('message', (replies: Reply[]) => this.receive(replies)).on('error', onFailure);
  }

  call<Name extends keyof Operations>(name: Name, ...args: Parameters<Operations[Name]>): Promise<Result<Name>> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw new Error('The database is closed.');
      this.pending.set(++this.lastId, { resolve, reject });
      const unsent = this.unsent.push([this.lastId, name, ...args]);
      if (unsent === CALLS_PER_MESSAGE || name === 'open') this.send();
      else if (unsent === 1) setImmediate(() => this.send());
    });
  }

  /** Resolves once the write is durable. A store that cannot commit is reported as failed. */
  write<Name extends 'append' | 'change' | 'changeEach'>(
    name: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<Result<Name>> {
    return this.call(name, ...args).catch((error: unknown) => {
      if (!this.isClosed) this.onFailure(error);
      throw error;
    });
  }

  async close(): Promise<void> {
    const closed = this.call('close');
    this.isClosed = true;
    await closed.finally(() => this.terminate());
  }

  terminate(): void {
    void this.worker.terminate();
  }

  private send(): void {
    if (this.unsent.length) this.worker.postMessage(this.unsent);
    this.unsent = [];
  }

  private receive(replies: Reply[]): void {
    for (const [id, result, error] of replies) {
      const caller = this.pending.get(id);
      this.pending.delete(id);
      if (error === undefined) caller?.resolve(result as never);
      else caller?.reject(new Error(error));
    }
  }
}
