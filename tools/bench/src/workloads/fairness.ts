import { body } from '@greenroom/sdk';
import { eventually, LOOPBACK_ALLOWED, MODES, TestTenant, type Installation } from '@greenroom/testing';
import { median } from '../figures.ts';
import { installed } from '../installed.ts';
import { suiteOf } from '../runners/greenroom.ts';
import { startStandIn } from '../stand-in/stand-in.ts';
import { atMost, type Workload } from '../workload.ts';

const SMALL = 20;

async function medianSeconds(tenant: TestTenant, suiteId: string, rounds: number): Promise<number> {
  const times = [];
  while (times.length < rounds) {
    const start = performance.now();
    const { counts } = await tenant.finished(await tenant.start(suiteId));
    if (counts.passed !== SMALL) throw new Error(`The small run did not pass: ${JSON.stringify(counts)}`);
    times.push((performance.now() - start) / 1000);
  }
  return median(times);
}

async function measure(greenroom: Installation, rounds: number) {
  using standIn = await startStandIn({ latencyMs: 200 });
  const small = await TestTenant.create(greenroom);
  const suiteId = await small.push(suiteOf(standIn.url, SMALL));
  const aloneSeconds = await medianSeconds(small, suiteId, rounds);

  const big = await TestTenant.create(greenroom, { concurrency: 256 });
  const runId = await big.start(await big.push(suiteOf(standIn.url, 100)), { repetitions: 100, concurrency: 2000 });
  const params = { path: { runId } };
  const bigRun = () => body(big.client.GET('/v1/runs/{runId}', { params }));
  await eventually(async () => {
    if (!(await bigRun()).counts.passed) throw new Error('The big run has not got going.');
  });
  const besideSeconds = await medianSeconds(small, suiteId, rounds);
  if ((await bigRun()).status !== 'running') throw new Error('The big run ended before the timings did.');
  await big.client.POST('/v1/runs/{runId}/cancel', { params });
  await big.finished(runId);
  return { aloneSeconds, besideSeconds };
}

/** One tenant's small run alone, and while another tenant has 10,000 conversations queued. */
export const fairness: Workload = async (rounds) => {
  const rows = [];
  for (const mode of MODES) {
    await using greenroom = await installed(mode, { env: LOOPBACK_ALLOWED });
    rows.push({ mode, ...(await measure(greenroom.installation, rounds)) });
  }
  return {
    rows,
    targets: rows.flatMap((row) => atMost(2, `times as long, ${row.mode}`, row.besideSeconds / row.aloneSeconds)),
  };
};
