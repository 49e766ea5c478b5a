import { cpSync, mkdirSync } from 'node:fs';
import { afterEach, describe, expect, it } from '@jest/globals';
import { body, greenroom as connect, runEvents } from '@greenroom/sdk';
import {
  eventually,
  Installation,
  LOOPBACK_ALLOWED,
  MODES,
  useInstallation,
  useStandIn,
  type Mode,
} from '@greenroom/testing';

const KEY = 'sk-a-key-that-was-saved';
const env = { GREENROOM_MASTER_KEY: 'kept-apart-from-the-back-up', ...LOOPBACK_ALLOWED };
const standIn = useStandIn();

/** The steps of docs/operating.md. */
const COPY: Record<Mode, (from: Installation, to: Installation) => Promise<void>> = {
  async embedded(from, to) {
    mkdirSync(to.path('.greenroom'));
    expect(await from.cli('backup', '--out', to.path('.greenroom/greenroom.db'))).toMatchObject({ code: 0 });
  },
  async cluster(from, to) {
    const { servers } = from.cluster;
    await servers.mongoCommand({ fsync: 1, lock: true });
    cpSync(from.path('cluster/mongodb'), to.path('cluster/mongodb'), { recursive: true });
    await servers.mongoCommand({ fsyncUnlock: 1 });
  },
};

describe.each(MODES)('back-up, %s', (mode) => {
  const original = useInstallation(mode, { env });
  const restored = new Installation(mode);
  afterEach(() => restored.close());

  it('restored into empty stores, serves the same runs and finishes the one that was under way', async () => {
    const served = await original.serve();
    const { apiKey: key } = await body(served.client.POST('/v1/tenants', { body: { name: 'Shop' } }));
    const before = connect({ url: served.url, key });
    const { id: suiteId } = await body(before.PUT('/v1/suites', { body: standIn.suite({ agent: { apiKey: KEY } }) }));
    const start = () =>
      body(before.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: { repetitions: 3 } }));
    const at = (runId: string) => ({ params: { path: { runId } } });

    const done = await start();
    const events = await Array.fromAsync(runEvents(before, done.id));
    const report = await body(before.GET('/v1/runs/{runId}/report', at(done.id)));
    standIn.reset();
    standIn.answer('agent', () => new Promise(() => {}));
    const underWay = await start();
    await eventually(() => expect(standIn.requests.agent).toHaveLength(3));

    await COPY[mode](original, restored);
    await original.close();
    standIn.reset();
    const after = connect({ url: (await (await restored.open({ env })).serve()).url, key });

    expect(await body(after.GET('/v1/runs/{runId}/report', at(done.id)))).toEqual(report);
    expect(await Array.fromAsync(runEvents(after, done.id))).toEqual(events);
    await Array.fromAsync(runEvents(after, underWay.id));
    expect((await body(after.GET('/v1/runs/{runId}', at(underWay.id)))).counts.passed).toBe(3);
    expect(standIn.requests.agent[0]?.headers.authorization).toBe(`Bearer ${KEY}`);
  });
});

describe('backup', () => {
  const greenroom = useInstallation('embedded');

  it('refuses a data folder that is not there, and a file that is', async () => {
    expect(await greenroom.cli('backup', '--out', 'a.db', '--data-dir', 'typo')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no data folder typo'),
    });
    expect((await greenroom.cli('backup', '--out', greenroom.write('b.db', 'precious'))).code).toBe(2);
    expect(greenroom.read('b.db')).toBe('precious');
  });
});
