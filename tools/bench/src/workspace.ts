// `npm run bench:web`: how the Results tab copes with a large run, finished and live.
import { availableParallelism, loadavg } from 'node:os';
import type { Page } from 'playwright-core';
import { body } from '@greenroom/sdk';
import { eventually, Installation, launchBrowser, StandIn } from '@greenroom/testing';

const [SMALL, LARGE] = [100, 10_000];
const ROUNDS = 9;
const RUN_LIMIT_MS = 20 * 60_000;

const median = (values: number[]) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]!);

const standIn = await new StandIn().start();
const installation = await new Installation('embedded').open();
const browser = await launchBrowser();
try {
  await measure(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
} finally {
  await Promise.all([browser.close(), installation.close(), standIn.close()]);
}

async function measure(page: Page): Promise<void> {
  const { url, key, client } = await installation.serve();
  page.setDefaultTimeout(RUN_LIMIT_MS);
  await page.goto(`${url}/#key=${key}`);

  /** Starts a run in which every tenth conversation fails. */
  async function start(size: number) {
    const scenarios = Array.from({ length: size }, (_, index) => ({
      name: `Scenario ${index + 1}`,
      script: ['Hello'],
      criteria: [{ says: index % 10 ? 'looked' : 'refund' }],
    }));
    const suite = { name: `Suite of ${size}`, agent: standIn.agent(), scenarios };
    const { id: suiteId } = await body(client.PUT('/v1/suites', { body: suite }));
    const { id: runId } = await body(
      client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: {} }),
    );
    const isFinished = async () =>
      (await body(client.GET('/v1/runs/{runId}', { params: { path: { runId } } }))).status === 'finished';
    return { address: `${url}/suites/${suiteId}/results/${runId}`, isFinished, openings: [] as number[] };
  }

  const small = await start(SMALL);
  await eventually(async () => (await small.isFinished()) || Promise.reject(new Error('Still running.')));
  const large = await start(LARGE);
  await page.goto(large.address);
  const clicks: number[] = [];
  while (!(await large.isFinished())) clicks.push(await timeClick(page, clicks.length % 2 ? 'all' : 'passed'));
  console.log(`Live, ${LARGE} conversations: ${clicks.length} clicks on the status filter were painted in`);
  console.log(`  ${median(clicks)} ms (median), ${Math.round(Math.max(...clicks))} ms (slowest)`);

  for (let round = 0; round < ROUNDS; round++) {
    for (const run of [small, large]) run.openings.push(await timeOpening(page, run.address));
  }
  const [smallMs, largeMs] = [median(small.openings), median(large.openings)];
  console.log(`Opening a finished run, from navigation to 100 rows (median of ${ROUNDS}):`);
  console.log(`  ${SMALL}: ${smallMs} ms, ${LARGE}: ${largeMs} ms, ratio ${(largeMs / smallMs).toFixed(2)}`);
  console.log(`Load average ${loadavg()[0]!.toFixed(1)} on ${availableParallelism()} cores`);
}

async function timeOpening(page: Page, address: string): Promise<number> {
  await page.goto(address, { waitUntil: 'commit' });
  return page.evaluate<number>(`new Promise(function look(resolve) {
    if (document.querySelectorAll('[data-covers]').length >= 100) resolve(performance.now());
    else requestAnimationFrame(() => look(resolve));
  })`);
}

/** From a click to the frame that shows it, the wait for a busy page included. */
async function timeClick(page: Page, filter: string): Promise<number> {
  await page.locator('[data-covers]').first().waitFor();
  await page.waitForTimeout(500);
  const before = performance.now();
  await page.evaluate(`new Promise((resolve) => {
    const choice = document.querySelector('input[value=${filter}]');
    choice.click();
    const look = () => requestAnimationFrame(() => (choice.checked ? setTimeout(resolve) : look()));
    look();
  })`);
  return performance.now() - before;
}
