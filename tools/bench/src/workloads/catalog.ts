import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { body } from '@greenroom/sdk';
import { MODES, type Mode } from '@greenroom/testing';
import { medians } from '../figures.ts';
import { installed } from '../installed.ts';
import { suiteOf } from '../runners/greenroom.ts';
import { atMost, type Workload } from '../workload.ts';

const PUSHES = [30, 300, 3000];
const SCENARIOS = 200;
/** Nothing is played, so nothing calls it. */
const MODELS_URL = 'http://127.0.0.1:9';

/** The CPU time of all of a process's threads. Linux gives it in nanoseconds here, and only in ticks elsewhere. */
function cpuMsOf(pid: number | undefined): number {
  const threads = `/proc/${pid}/task`;
  if (!existsSync(threads)) return NaN;
  const times = readdirSync(threads).map((id) => Number.parseInt(readFileSync(`${threads}/${id}/schedstat`, 'utf8')));
  return times.reduce((sum, nanoseconds) => sum + nanoseconds, 0) / 1e6;
}

async function measure(mode: Mode, rounds: number) {
  await using greenroom = await installed(mode);
  const { client, installation } = greenroom;
  const catalog = installation.service('test-catalog');
  const suite = suiteOf(MODELS_URL, SCENARIOS);
  const revisions: number[] = [];
  const params = { path: { suiteId: '' } };

  async function pushAnEdit() {
    suite.scenarios[revisions.length % SCENARIOS]!.objective += '.';
    const { id, revision } = await body(client.PUT('/v1/suites', { body: suite }));
    params.path.suiteId = id;
    revisions.push(revision);
  }

  async function firstRequestMs(request: () => Promise<unknown>): Promise<number> {
    await catalog.restart('SIGTERM');
    const before = cpuMsOf(catalog.child.pid);
    await request();
    return cpuMsOf(catalog.child.pid) - before;
  }

  const rows = [];
  for (const pushes of PUSHES) {
    while (revisions.length < pushes) await pushAnEdit();
    const figures = [];
    while (figures.length < rounds) {
      await pushAnEdit();
      const old = { revision: revisions.at(-10) };
      figures.push({
        listingMs: await firstRequestMs(() => client.GET('/v1/suites')),
        estimateMs: await firstRequestMs(() => client.POST('/v1/suites/{suiteId}/estimate', { params, body: old })),
        freezeMs: await firstRequestMs(() =>
          client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'A' } }),
        ),
      });
    }
    rows.push({ mode, pushes, ...medians(figures) });
  }
  return rows;
}

/** What the first request after a restart costs the catalog, as a suite's history grows. */
export const catalogGrowth: Workload = async (rounds) => {
  const byMode = [];
  for (const mode of MODES) byMode.push(await measure(mode, rounds));
  const targets = byMode.flatMap((rows) =>
    (['listingMs', 'estimateMs', 'freezeMs'] as const).flatMap((cost) => {
      const [least, most] = [rows[0]!, rows.at(-1)!];
      return atMost(2, `times ${cost} after ${least.pushes} pushes, ${least.mode}`, most[cost] / least[cost]);
    }),
  );
  return { rows: byMode.flat(), targets };
};
