// Times one tenant's run of 20 conversations alone, and while another tenant has 10,000 queued.
// Usage: npm run bench:fairness [-- embedded | cluster]
import { setTimeout } from 'node:timers/promises';
import { body } from '@greenroom/sdk';
import { eventually, Installation, LOOPBACK_ALLOWED, MODES, StandIn, TestTenant, type Mode } from '@greenroom/testing';

const MODEL_DELAY_MS = 200;
const TIMINGS = 5;
const MOST_SLOWDOWN = 2;

const standIn = await new StandIn().start();
for (const role of ['customer', 'agent', 'judge'] as const) {
  standIn.answer(role, () => setTimeout(MODEL_DELAY_MS, undefined));
}

const suiteOf = (length: number) =>
  standIn.suite({
    scenarios: Array.from({ length }, (_, index) => ({
      name: `Order ${index}`,
      objective: 'Get help with an order.',
      criteria: ['The agent helps'],
    })),
  });

/** The median, in milliseconds. */
async function timeSmallRun(tenant: TestTenant, suiteId: string): Promise<number> {
  const times = [];
  while (times.length < TIMINGS) {
    const start = performance.now();
    const { counts } = await tenant.finished(await tenant.start(suiteId));
    if (counts.passed !== 20) throw new Error(`The small run did not pass: ${JSON.stringify(counts)}`);
    times.push(performance.now() - start);
  }
  return Math.round(times.toSorted((a, b) => a - b)[TIMINGS >> 1]!);
}

async function measure(greenroom: Installation, bigConcurrency: number) {
  const small = await TestTenant.create(greenroom);
  const suiteId = await small.push(suiteOf(20));
  const aloneMs = await timeSmallRun(small, suiteId);

  const big = await TestTenant.create(greenroom, { concurrency: bigConcurrency });
  const runId = await big.start(await big.push(suiteOf(100)), { repetitions: 100, concurrency: 2000 });
  const params = { path: { runId } };
  const bigRun = () => body(big.client.GET('/v1/runs/{runId}', { params }));
  await eventually(async () => {
    if (!(await bigRun()).counts.passed) throw new Error('The big run has not got going.');
  });
  const besideMs = await timeSmallRun(small, suiteId);
  const { status, counts } = await bigRun();
  if (status !== 'running') throw new Error('The big run ended before the timings did.');
  await big.client.POST('/v1/runs/{runId}/cancel', { params });
  await big.finished(runId);
  return { bigConcurrency, bigPassed: counts.passed, aloneMs, besideMs, slowdown: +(besideMs / aloneMs).toFixed(2) };
}

const chosen = process.argv.slice(2);
const rows: ({ mode: Mode } & Awaited<ReturnType<typeof measure>>)[] = [];
for (const mode of MODES.filter((name) => !chosen.length || chosen.includes(name))) {
  const greenroom = await new Installation(mode).open({ env: LOOPBACK_ALLOWED });
  try {
    for (const bigConcurrency of [64, 256]) rows.push({ mode, ...(await measure(greenroom, bigConcurrency)) });
  } finally {
    await greenroom.close();
  }
}
await standIn.close();
console.table(rows);
process.exitCode = Number(!rows.length || rows.some(({ slowdown }) => slowdown > MOST_SLOWDOWN));
