import { once } from 'node:events';
import { runInNewContext } from 'node:vm';
import { parentPort, Worker } from 'node:worker_threads';

const WORKER_HEAP_MB = 512;

/** Loads what it needs, which is not timed, and gives the work that is. */
type Job<Input, Result> = (input: Input) => Promise<() => Result>;

/**
 * Runs a job that a user's schema or regex could make endless on another thread, where it holds up nobody else.
 * Each job under way has a thread of its own, so callers must limit how many they start.
 */
export class TimeLimitedWorker<Input, Result> {
  private readonly idle: Worker[] = [];
  private readonly script: URL;

  /** The script calls `serveJob`. */
  constructor(script: URL) {
    this.script = script;
  }

  /** Gives nothing if time or memory ran out. */
  async run(input: Input, timeout: number): Promise<Result | undefined> {
    const resourceLimits = { maxOldGenerationSizeMb: WORKER_HEAP_MB };
    const worker = this.idle.pop() ?? new Worker(this.script, { resourceLimits });
    worker.ref();
    worker.postMessage({ input, timeout });
    try {
      const [result] = (await once(worker, 'message')) as [Result | undefined];
      worker.unref();
      // A job that was cut short may have left a library's own state half changed.
      if (!result || this.idle.length) void worker.terminate();
      else this.idle.push(worker);
      return result;
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      return undefined;
    }
  }
}

/** The other thread's side of a `TimeLimitedWorker`. */
export function serveJob<Input, Result>(job: Job<Input, Result>): void {
  async function run({ input, timeout }: { input: Input; timeout: number }) {
    const work = await job(input);
    try {
      return runInNewContext('work()', { work }, { timeout }) as Result;
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      return undefined;
    }
  }
  parentPort!.on('message', (message: Parameters<typeof run>[0]) => {
    void run(message).then((result) => parentPort!.postMessage(result));
  });
}
