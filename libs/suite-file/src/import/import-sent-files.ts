import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Refusal } from '@greenroom/errors';
import type { Jobs } from './import-worker.ts';

const TIME_LIMIT_MS = 30_000;
const HEAP_MB = 512;

const SCRIPT = new URL(`import-worker${extname(import.meta.url)}`, import.meta.url);

/**
 * Converts the files of a request on a thread of its own, with bounded time and memory, so that it holds up nobody
 * else. It reads no other file. Callers must limit how many they start.
 */
export async function importSentFiles<Job extends keyof Jobs>(
  job: Job,
  request: Parameters<Jobs[Job]>[0],
  timeLimitMs = TIME_LIMIT_MS,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const worker = new Worker(SCRIPT, {
    workerData: { job, request },
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  try {
    const [{ result, refusal }] = (await once(worker, 'message', { signal: AbortSignal.timeout(timeLimitMs) })) as [
      { result: Awaited<ReturnType<Jobs[Job]>>; refusal?: Pick<Refusal, 'code' | 'message'> },
    ];
    if (refusal) throw new Refusal(refusal.code, refusal.message);
    return result;
  } catch (error) {
    const { code } = error as { code?: string };
    if (code !== 'ABORT_ERR' && code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw new Refusal(
      'too_large',
      'These files take too long, or too much memory, to read. Split them, or use the CLI.',
    );
  } finally {
    await worker.terminate();
  }
}
