import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import {
  MAX_SECONDS,
  type CheckJob,
  type CodeText,
  type Exports,
  type Failure,
  type Returned,
  type ToolJob,
  type ToThread,
} from './jobs.ts';

const SCRIPT = new URL(`world-code-worker${extname(import.meta.url)}`, import.meta.url);
const MOST_THREADS = 16;
const IDLE_MS = 60_000;
/** The engine stops slow code by itself, except inside one long built-in operation. Then its thread is ended. */
const STUCK_MS = 10 * MAX_SECONDS * 1000;
const THREAD_LIMITS = { maxOldGenerationSizeMb: 1024, stackSizeMb: 16 };
const TEXTS_KEPT = { max: 16, maxSize: 80 * 2 ** 20 };

export interface Program {
  /** Whose code it is. Each owner has a thread of its own, so slow code holds up no other's. */
  owner: string;
  code: CodeText;
  state?: CodeText;
}

interface Task extends Program {
  call?: ToolJob | CheckJob;
  resolve(answer: unknown): void;
}

/** One owner's thread. It is sent each task at once, and answers them in order. */
class Thread {
  readonly tasks: Task[] = [];
  private readonly worker = new Worker(SCRIPT, { resourceLimits: THREAD_LIMITS });
  private readonly sent = new LRUCache<string, true>({ ...TEXTS_KEPT, dispose: (_, drop) => this.post({ drop }) });
  private readonly stuck = setTimeout(() => this.tasks.length && this.end('did not stop when told to'), STUCK_MS);
  private readonly idle = setTimeout(() => this.tasks.length || this.end(), IDLE_MS);

  constructor(private readonly owner: string) {
    this.stuck.unref();
    this.idle.unref();
    this.worker.on('error', (error: Error) => this.end(`could not go on: ${error.message}`));
    this.worker.on('message', (answer) => {
      this.tasks.shift()?.resolve(answer);
      if (this.tasks.length) return void this.stuck.refresh();
      this.worker.unref();
      this.idle.refresh();
      if (waiting.length) this.end();
    });
  }

  take(task: Task): void {
    const { code, state, call } = task;
    if (this.tasks.push(task) === 1) {
      this.worker.ref();
      this.stuck.refresh();
    }
    for (const { id, text } of state ? [code, state] : [code]) {
      if (this.sent.get(id)) continue;
      this.sent.set(id, true, { size: text.length + 1 });
      this.post({ keep: { id, text } });
    }
    this.post({ job: { codeId: code.id, stateId: state?.id, call } });
  }

  /** Only the task under way fails. The others go to a new thread. */
  end(failure?: string): void {
    if (threads.get(this.owner) !== this) return;
    threads.delete(this.owner);
    clearTimeout(this.stuck);
    clearTimeout(this.idle);
    void this.worker.terminate();
    this.tasks.shift()?.resolve({ failure });
    for (const task of [...waiting.splice(0), ...this.tasks.splice(0)]) assign(task);
  }

  private post(message: ToThread): void {
    this.worker.postMessage(message);
  }
}

const threads = new Map<string, Thread>();
/** Tasks whose owners have no thread, while all are busy. */
const waiting: Task[] = [];

function assign(task: Task): void {
  const { owner } = task;
  if (!threads.has(owner) && threads.size >= MOST_THREADS) {
    const idle = threads.values().find(({ tasks }) => !tasks.length);
    waiting.push(task);
    return idle?.end();
  }
  if (!threads.has(owner)) threads.set(owner, new Thread(owner));
  threads.get(owner)!.take(task);
}

const ask = <Answer>(program: Program, call?: Task['call']) =>
  new Promise<Answer | Failure>((resolve) => assign({ ...program, call, resolve }));

/** Loads the code, and names its functions. */
export const exportsOf = (program: Program) => ask<Exports>(program);

/** Calls one of the code's functions on a state. Nothing but the changes that it gives is left of the call. */
export const callCode = (program: Program, call: ToolJob | CheckJob) => ask<Returned>(program, call);
