import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** A smaller young generation costs time, and a larger one only memory. */
const YOUNG_BYTES = 32 * 2 ** 20;

function holdIfGrown(): boolean {
  const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space');
  if ((young?.space_size ?? 0) < YOUNG_BYTES) return false;
  setFlagsFromString('--semi-space-growth-factor=1');
  return true;
}

/** V8 sizes its heap by the machine's memory, so on a large one a run would hold several times what it needs. */
export function capYoungGeneration(): void {
  if (holdIfGrown()) return;
  const collections = new PerformanceObserver(() => holdIfGrown() && collections.disconnect());
  collections.observe({ entryTypes: ['gc'] });
}

/** Call this once the code is loaded: a changed flag invalidates compiled code that is cached. */
export function keepHeapLean(): void {
  setFlagsFromString('--heap-growing-percent=50');
}
