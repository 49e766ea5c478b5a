// V8 sizes its heap by the machine's memory, so on a large machine a local run holds far more than it needs.
// docs/performance.md has the measurement that justifies these flags. `serve` sets neither.
import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

const MAX_YOUNG_GENERATION_BYTES = 32 * 2 ** 20;

/**
 * V8 reads `--max-semi-space-size` only as it starts, and `greenroom` cannot pass it without starting a second process.
 * So this checks the young generation after each collection, and stops its growth once it is large enough.
 */
export function capYoungGeneration(): void {
  if (stopGrowthAtLimit()) return;
  const collections = new PerformanceObserver(() => stopGrowthAtLimit() && collections.disconnect());
  collections.observe({ entryTypes: ['gc'] });
}

/** Call this after the services' code has loaded, because changing a V8 flag invalidates the compile cache. */
export function slowHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=50');
}

function stopGrowthAtLimit(): boolean {
  const young = getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space');
  if ((young?.space_size ?? 0) < MAX_YOUNG_GENERATION_BYTES) return false;
  setFlagsFromString('--semi-space-growth-factor=1');
  return true;
}
