import { loadavg } from 'node:os';
import type { Page } from 'playwright-core';
import { body, type Greenroom } from '@greenroom/sdk';
import { eventually, launchBrowser } from '@greenroom/testing';
import { median } from '../figures.ts';
import { installed } from '../installed.ts';
import { suiteOf } from '../runners/greenroom.ts';
import { startStandIn } from '../stand-in/stand-in.ts';
import { atMost, type Workload } from '../workload.ts';

const [SMALL, LARGE] = [100, 10_000];
const RUN_LIMIT_MS = 20 * 60_000;

/** Starts a run in which every tenth conversation fails. */
async function start(client: Greenroom, standInUrl: string, size: number) {
  const scenarios = Array.from({ length: size }, (_, index) => ({
    name: `Scenario ${index + 1}`,
    script: ['Hello'],
    criteria: [{ says: index % 10 ? 'sorry' : 'refund' }],
  }));
  const suite = { name: `Suite of ${size}`, agent: suiteOf(standInUrl, 0).agent, scenarios };
  const { id: suiteId } = await body(client.PUT('/v1/suites', { body: suite }));
  const started = client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: {} });
  const { id: runId } = await body(started);
  const isFinished = async () =>
    (await body(client.GET('/v1/runs/{runId}', { params: { path: { runId } } }))).status === 'finished';
  return { path: `/suites/${suiteId}/results/${runId}`, isFinished, openings: [] as number[] };
}

/** How the Results tab copes with a large run, live and finished. */
export const workspace: Workload = async (rounds) => {
  using standIn = await startStandIn();
  await using greenroom = await installed('embedded');
  await using browser = await launchBrowser();
  const { url, key, client } = greenroom;
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(RUN_LIMIT_MS);
  await page.goto(`${url}/#key=${key}`);

  const small = await start(client, standIn.url, SMALL);
  await eventually(async () => (await small.isFinished()) || Promise.reject(new Error('Still running.')));
  const large = await start(client, standIn.url, LARGE);
  await page.goto(url + large.path);
  const clicks: number[] = [];
  while (!(await large.isFinished())) clicks.push(await timeClick(page, clicks.length % 2 ? 'all' : 'passed'));

  for (let round = 0; round < 3 * rounds; round++) {
    for (const run of [small, large]) run.openings.push(await timeOpening(page, url + run.path));
  }
  const [smallMs, largeMs] = [median(small.openings), median(large.openings)];
  const live = { clicks: clicks.length, clickMedianMs: median(clicks), clickSlowestMs: Math.max(...clicks) };
  return {
    rows: [{ smallMs, largeMs, ...live, load: loadavg()[0] }],
    targets: atMost(2, `times as long to open ${LARGE} conversations as ${SMALL}`, largeMs / smallMs),
  };
};

/** From navigation to 100 rows. */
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
