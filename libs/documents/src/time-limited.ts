import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Jobs } from './time-limited-worker.ts';

const WORKER = new URL(`time-limited-worker${extname(import.meta.url)}`, import.meta.url);
const WORKER_HEAP_MB = 512;

type Result<Name extends keyof Jobs> = ReturnType<Awaited<ReturnType<Jobs[Name]>>>;

const idle: Worker[] = [];

/**
 * Runs a user's schema or regex on another thread, where it holds up nobody else. Gives nothing if time or memory ran
 * out. Each job under way has a thread of its own, so callers must limit how many they start.
 */
export async function timeLimited<Name extends keyof Jobs>(
  timeout: number,
  name: Name,
  ...args: Parameters<Jobs[Name]>
): Promise<Result<Name> | undefined> {
  const worker = idle.pop() ?? new Worker(WORKER, { resourceLimits: { maxOldGenerationSizeMb: WORKER_HEAP_MB } });
  worker.ref();
  worker.postMessage({ timeout, name, args });
  try {
    const [result] = (await once(worker, 'message')) as [Result<Name> | undefined];
    worker.unref();
    // A job that was cut short may have left a library's own state half changed.
    if (!result || idle.length) void worker.terminate();
    else idle.push(worker);
    return result;
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    return undefined;
  }
}
