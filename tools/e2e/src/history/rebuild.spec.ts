import { describe, expect, it } from '@jest/globals';
import { body, items, type Greenroom } from '@greenroom/sdk';
import { eventually, LOOPBACK_ALLOWED, MODES, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';
import { stored } from '../stored.ts';

/** Set `REBUILDS=200` for the long form. */
const REBUILDS = Number(process.env.REBUILDS ?? 10);
const REPETITIONS = 4;
const scenarios = ['hello', 'goodbye'].map((says) => ({ name: says, script: ['Hi'], criteria: [{ says }] }));

const at = (runId: string) => ({ params: { path: { runId } } });
const rebuild = (client: Greenroom) => body(client.POST('/v1/rebuild'));

/** In small pages, so that cursors are carried from one generation to the next. */
function listedRuns(client: Greenroom, suiteId?: string) {
  const page = (cursor?: string) => {
    const query = { cursor, limit: 3 };
    return suiteId
      ? client.GET('/v1/suites/{suiteId}/runs', { params: { path: { suiteId }, query } })
      : client.GET('/v1/runs', { params: { query } });
  };
  return Array.fromAsync(items(page));
}

/** Everything that the read models say about one run. */
async function viewsOf(client: Greenroom, runId: string) {
  const [run, conversations, insights, report] = await Promise.all([
    body(client.GET('/v1/runs/{runId}', at(runId))),
    body(client.GET('/v1/runs/{runId}/conversations', at(runId))),
    body(client.GET('/v1/runs/{runId}/insights', at(runId))),
    body(client.GET('/v1/runs/{runId}/report', at(runId))),
  ]);
  return { run, conversations, insights, report };
}

describe.each(MODES)('a rebuild, %s', (mode) => {
  const standIn = useStandIn();
  const env = { ...LOOPBACK_ALLOWED, GREENROOM_TENANT_REQUESTS_PER_MINUTE: '1000000' };
  const greenroom = useInstallation(mode, { env, replicas: { 'results-projection': 2 } });

  async function tenantWithSuite() {
    standIn.answer('agent', () => 'hello');
    const tenant = await TestTenant.create(greenroom);
    const suiteId = await tenant.push(standIn.suite({ scenarios }));
    const run = async () => (await tenant.finished(await tenant.start(suiteId, { repetitions: REPETITIONS }))).id;
    return { tenant, client: tenant.client, suiteId, run };
  }

  it(
    'loses nothing beside readers, live runs and other rebuilds',
    async () => {
      const { client, suiteId, run } = await tenantWithSuite();
      const first = await run();
      const finished = new Map([[first, await viewsOf(client, first)]]);
      let rebuilds = 0;
      const whileRebuilding = async (step: () => Promise<unknown>) => {
        while (rebuilds < REBUILDS) await step();
      };
      const expectAllListed = async (filter?: string) => {
        const expected = [...finished.values()].map((views) => views.run);
        expect(await listedRuns(client, filter)).toEqual(expect.arrayContaining(expected));
      };
      const rebuildOnce = async () => {
        const answers = await Promise.all(Array.from({ length: rebuilds % 5 ? 1 : 2 }, () => rebuild(client)));
        expect(answers.flatMap(({ failed }) => failed)).toEqual([]);
        rebuilds++;
      };
      const runOnce = async () => {
        const runId = await run();
        finished.set(runId, await viewsOf(client, runId));
      };

      await Promise.all([
        whileRebuilding(rebuildOnce),
        // Each rebuild folds every run, so their number is held to a few for each ten rebuilds.
        whileRebuilding(() => (finished.size <= 3 + rebuilds / 4 ? runOnce() : expectAllListed(suiteId))),
        whileRebuilding(async () => expect(await viewsOf(client, first)).toEqual(finished.get(first))),
        whileRebuilding(expectAllListed),
      ]).finally(() => (rebuilds = Infinity));

      expect(finished.size).toBeGreaterThan(1);
      await expectAllListed(suiteId);
      for (const [runId, views] of finished) {
        expect(views.report.conversations).toHaveLength(scenarios.length * REPETITIONS);
        expect(await viewsOf(client, runId)).toEqual(views);
      }
      const query = { params: { path: { suiteId } }, body: { scenarios: ['hello'] } };
      await eventually(async () => {
        const trends = await body(client.POST('/v1/suites/{suiteId}/trends', query));
        expect(trends.items[0]?.results.map(({ runId }) => runId)).toEqual([...finished.keys()].reverse().slice(0, 10));
      });
    },
    60_000 + REBUILDS * 5000,
  );

  it('does not wait for an unfinished run, and brings back none that is erased meanwhile', async () => {
    const { tenant, client, suiteId, run } = await tenantWithSuite();
    const erased = [await run(), await run(), await run()];
    const held = Promise.withResolvers<string>();
    standIn.answer('agent', () => held.promise);
    const unfinished = await tenant.start(suiteId);

    for (const runId of erased) {
      const [{ failed }] = await Promise.all([rebuild(client), client.DELETE('/v1/runs/{runId}', at(runId))]);
      expect(failed).toEqual([]);
    }
    await eventually(async () => {
      expect(await listedRuns(client)).toMatchObject([{ id: unfinished, status: 'running' }]);
      const all = (await stored(greenroom)).join();
      expect(erased.filter((runId) => all.includes(`${runId}.0.1`))).toEqual([]);
    });
    held.resolve('hello');
    expect((await tenant.finished(unfinished)).counts).toEqual({ passed: 1, failed: 1, unresolved: 0 });
  });
});
