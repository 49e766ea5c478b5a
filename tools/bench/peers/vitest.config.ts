import { withScenario } from '@langwatch/scenario/integrations/vitest/config';

const { BENCH_CONCURRENCY, BENCH_DIR } = process.env;

export default withScenario({
  root: import.meta.dirname,
  cacheDir: `${BENCH_DIR}/vite`,
  test: {
    include: ['conversations.ts'],
    // One process, so that its CPU time and memory cover everything.
    pool: 'threads',
    maxConcurrency: Number(BENCH_CONCURRENCY),
    testTimeout: 180_000,
    silent: true,
    reporters: [['json', { outputFile: `${BENCH_DIR}/vitest.json` }]],
  },
});
