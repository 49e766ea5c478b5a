import { describe, expect, it } from '@jest/globals';
import { body, greenroom as connect, runEvents, type Greenroom } from '@greenroom/sdk';
import {
  eventually,
  LOOPBACK_ALLOWED,
  MODES,
  useInstallation,
  useStandIn,
  type Installation,
} from '@greenroom/testing';
import { stored } from './stored.ts';

const standIn = useStandIn();
/** Moves a process's `Date.now()` some days on when it gets SIGUSR2, and says so. */
function withClockThatSkips(days: number) {
  const script = `const{now}=Date;process.on('SIGUSR2',()=>{Date.now=()=>now()+${days}*864e5;console.log('Days on')})`;
  return { env: { ...LOOPBACK_ALLOWED, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` } };
}

async function skipDays(greenroom: Installation): Promise<void> {
  const { child } = greenroom.service('run-orchestrator');
  child.signal('SIGUSR2');
  await child.printed(/Days on/);
}

async function newTenant(greenroom: Installation, name: string) {
  const { url, client: operator } = await greenroom.serve();
  const { id, apiKey: key } = await body(operator.POST('/v1/tenants', { body: { name } }));
  return { id, key, operator, client: connect({ url, key }) };
}

async function startRun(client: Greenroom, repetitions = 2): Promise<string> {
  const suite = standIn.suite({ agent: { apiKey: 'sk-a-key-of-the-tenant' } });
  const { id: suiteId } = await body(client.PUT('/v1/suites', { body: suite }));
  return (
    await body(client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: { repetitions } }))
  ).id;
}

async function finishedRun(client: Greenroom, agentSays: string): Promise<string> {
  standIn.answer('agent', () => agentSays);
  const runId = await startRun(client);
  await Array.fromAsync(runEvents(client, runId));
  await body(client.GET('/v1/runs/{runId}/insights', at(runId)));
  return runId;
}

const at = (runId: string) => ({ params: { path: { runId } } });
const runIds = async (client: Greenroom) => (await body(client.GET('/v1/runs'))).items.map(({ id }) => id);

describe.each(MODES)('erasure, %s', (mode) => {
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { gateway: 2 } });
  const holding = async (text: string) => (await stored(greenroom)).filter((entry) => entry.includes(text));

  /** How often the id is stored outside the operator's feed, which keeps ids. SQLite's file is one entry, so count. */
  async function mentionsOf(id: string): Promise<number> {
    const { client } = await greenroom.serve();
    const feed = await body(client.GET('/v1/feed', { params: { query: { limit: 1000 } } }));
    return (await holding(id)).join('').split(id).length - JSON.stringify(feed).split(id).length;
  }

  it('removes a run with its transcripts and results, and leaves the others', async () => {
    const { client, operator, id: tenant } = await newTenant(greenroom, 'Shop');
    const [runId, kept] = [await finishedRun(client, 'To be forgotten.'), await finishedRun(client, 'To be kept.')];
    const stranger = (await newTenant(greenroom, 'Stranger')).client;
    await expect(stranger.DELETE('/v1/runs/{runId}', at(runId))).rejects.toMatchObject({ status: 404 });
    expect(await holding('To be forgotten.')).not.toEqual([]);

    const tombstone = await body(client.DELETE('/v1/runs/{runId}', at(runId)));
    expect(tombstone).toMatchObject({ tenant, runId, number: 1, erasedBy: expect.stringMatching(/^key:/) });
    expect((await body(operator.GET('/v1/tombstones'))).items).toContainEqual(tombstone);
    expect(await runIds(client)).toEqual([kept]);
    await expect(client.GET('/v1/runs/{runId}/report', at(runId))).rejects.toMatchObject({ status: 404 });
    await expect(
      client.POST('/v1/runs/{runId}/retry', { ...at(runId), body: { conversations: [0] } }),
    ).rejects.toMatchObject({ status: 404 });
    await expect(client.DELETE('/v1/runs/{runId}', at(runId))).rejects.toMatchObject({ status: 404 });
    await eventually(async () =>
      expect([await holding('To be forgotten.'), await holding(`${runId}.0.1`)]).toEqual([[], []]),
    );
    // The id stays in the tombstone, the suite's run numbers, and the usage event's body and cause. Any read model that
    // erasure forgot would hold it too.
    await eventually(async () => expect(await mentionsOf(runId)).toBe(4));
    await client.POST('/v1/rebuild');
    expect((await body(client.GET('/v1/usage'))).items).toMatchObject([{ runs: 2, attempts: 4 }]);
    expect((await body(client.GET('/v1/runs/{runId}/report', at(kept)))).counts.passed).toBe(2);
  });

  it("removes a run's webhook deliveries, kept answers, reviews and rescoring key too", async () => {
    const { client } = await newTenant(greenroom, 'Shop');
    // The stand-in answers this with 404, so a retry stays due.
    await client.POST('/v1/webhooks', { body: { url: standIn.model('agent').baseUrl } });
    const { id: suiteId } = await body(
      client.PUT('/v1/suites', { body: standIn.suite({ criteria: [{ id: 'kind', text: 'Is kind' }] }) }),
    );
    const once = (key: string) => ({ 'Idempotency-Key': key });
    const start = () =>
      client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId }, header: once('start') }, body: {} });
    const { id: runId } = await body(start());
    await Array.fromAsync(runEvents(client, runId));
    const judge = { ...standIn.model('judge'), apiKey: 'sk-a-key-for-rescoring' };
    await client.POST('/v1/runs/{runId}/rescore', { ...at(runId), body: { judge } });
    await Array.fromAsync(runEvents(client, runId));
    const review = () =>
      client.POST('/v1/attempts/{attemptId}/reviews', {
        params: { path: { attemptId: `${runId}.0.1` }, header: once('review') },
        body: { criterionId: 'kind', outcome: 'failed', note: 'A private note.' },
      });
    await review();
    await Array.fromAsync(runEvents(client, runId));

    await client.DELETE('/v1/runs/{runId}', at(runId));
    // As above, with a second usage event for the rescore.
    await eventually(async () => expect(await mentionsOf(runId)).toBe(6));
    for (const repeat of [start, review]) await expect(repeat()).rejects.toMatchObject({ status: 404 });
    expect([await runIds(client), await holding('A private note.')]).toEqual([[], []]);
  });

  it("removes a run's forks and theirs, once they have finished, and never a fork's original", async () => {
    const { client } = await newTenant(greenroom, 'Shop');
    const runId = await finishedRun(client, 'Copied into forks.');
    const fork = async (of: string) => {
      const params = { path: { attemptId: `${of}.0.1` } };
      return (await body(client.POST('/v1/attempts/{attemptId}/forks', { params, body: {} }))).id;
    };
    const finished = async (id: string) => (await Array.fromAsync(runEvents(client, id))) && id;
    const [first, sibling] = [await finished(await fork(runId)), await finished(await fork(runId))];
    await client.DELETE('/v1/runs/{runId}', at(sibling));

    const held = Promise.withResolvers<string>();
    standIn.answer('agent', () => held.promise);
    const second = await fork(first);
    await expect(client.DELETE('/v1/runs/{runId}', at(runId))).rejects.toMatchObject({ code: 'run_unfinished' });
    held.resolve('Copied into forks.');
    await finished(second);

    const { forks } = await body(client.DELETE('/v1/runs/{runId}', at(runId)));
    expect(forks).toMatchObject([{ runId: second }, { runId: first }]);
    expect(await runIds(client)).toEqual([]);
    await eventually(async () => expect(await holding('Copied into forks.')).toEqual([]));
  });

  it('erases a tenant in the middle of a run, down to its tombstone and its bill, at every gateway', async () => {
    const [{ id, key, client, operator }, other] = [
      await newTenant(greenroom, 'Leaving Ltd'),
      await newTenant(greenroom, 'Staying'),
    ];
    const kept = await finishedRun(other.client, 'Still here.');
    // The stand-in answers this with 404, so a retry stays due.
    await client.POST('/v1/webhooks', { body: { url: standIn.model('agent').baseUrl, topics: ['run.finished'] } });
    await finishedRun(client, 'Said to a leaver.');
    const secondGateway = connect({ url: greenroom.service('gateway', 1).url, key });
    await runIds(secondGateway);

    const held = Promise.withResolvers<string>();
    standIn.reset();
    standIn.answer('agent', () => held.promise);
    const runId = await startRun(client, 50);
    await eventually(() => expect(standIn.requests.agent.length).toBeGreaterThan(0));
    await expect(client.DELETE('/v1/runs/{runId}', at(runId))).rejects.toMatchObject({ status: 409 });

    const tenant = { params: { path: { tenantId: id } } };
    await expect(other.client.DELETE('/v1/tenants/{tenantId}', tenant)).rejects.toMatchObject({ status: 404 });
    expect(await greenroom.cli('erase', 'tenant', id)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Erased'),
    });
    held.resolve('Said too late.');

    await expect(runIds(client)).rejects.toMatchObject({ status: 401 });
    await eventually(() => expect(runIds(secondGateway)).rejects.toMatchObject({ status: 401 }));
    await expect(operator.GET('/v1/tenants/{tenantId}', tenant)).rejects.toMatchObject({ status: 404 });
    await finishedRun(other.client, 'Work goes on.');
    // The tombstone, and the key and the body of its statement for the month. Each store has a copy of one for look-ups.
    await eventually(async () => expect(await mentionsOf(id)).toBe(4));
    for (const text of ['Leaving Ltd', 'Said to a leaver.', 'Said too late.'])
      await eventually(async () => expect(await holding(text)).toEqual([]));
    expect(await runIds(other.client)).toContain(kept);
    expect(greenroom.logs()).toBe('');
  });

  it("refuses to erase the operator's tenant", async () => {
    expect(await greenroom.cli('erase', 'tenant', 'operator')).toMatchObject({ code: 2 });
  });
});

describe.each(MODES)('retention, %s', (mode) => {
  const greenroom = useInstallation(mode, withClockThatSkips(2));

  it("erases only the runs and chats that are older than their own tenant's period", async () => {
    const tenants = [];
    for (const retentionDays of [undefined, 3, 1]) {
      const { client, operator } = await newTenant(greenroom, 'Shop');
      const runId = await finishedRun(client, 'Hello.');
      const { agentId } = (await body(client.GET('/v1/runs/{runId}', at(runId)))).versions[0]!;
      const chat = await body(client.POST('/v1/agents/{agentId}/chats', { params: { path: { agentId } }, body: {} }));
      const readChat = () =>
        client.GET('/v1/agents/{agentId}/chats/{chatId}', { params: { path: { agentId, chatId: chat.id } } });
      tenants.push({ client, operator, retentionDays, runId, readChat });
    }
    await skipDays(greenroom);
    for (const { client, retentionDays } of tenants) await client.PATCH('/v1/tenant', { body: { retentionDays } });
    const { client, operator, runId, readChat } = tenants.pop()!;
    await eventually(() => expect(readChat()).rejects.toMatchObject({ status: 404 }));
    await eventually(async () => expect(await runIds(client)).toEqual([]));
    expect((await body(operator.GET('/v1/tombstones'))).items).toMatchObject([
      { runId, erasedBy: 'retention' },
      { kind: 'chat', erasedBy: 'retention' },
    ]);
    for (const keeper of tenants) {
      expect(await runIds(keeper.client)).toEqual([keeper.runId]);
      await keeper.readChat();
    }
  });
});

describe.each(MODES)('replaced secrets, %s', (mode) => {
  const greenroom = useInstallation(mode, withClockThatSkips(31));

  it('are removed after a month, unless a run, a version or a point needs them', async () => {
    const { client } = await newTenant(greenroom, 'Shop');
    const names = async () => (await body(client.GET('/v1/secrets'))).items.map(({ name }) => name);
    const findings = async () => (await stored(greenroom)).join().includes('unusedSince');
    const sweep = (retentionDays: number) => client.PATCH('/v1/tenant', { body: { retentionDays } });
    async function pushKey(apiKey: string) {
      const before = await names();
      const { id: suiteId } = await body(client.PUT('/v1/suites', { body: standIn.suite({ agent: { apiKey } }) }));
      const { agentId } = await body(client.GET('/v1/suites/{suiteId}', { params: { path: { suiteId } } }));
      return { name: (await names()).find((name) => !before.includes(name)), params: { path: { suiteId, agentId } } };
    }

    await client.PUT('/v1/secrets/{name}', {
      params: { path: { name: 'own' } },
      body: { url: 'https://shop.test', value: 'v' },
    });
    const runId = await finishedRun(client, 'Hello.');
    const ofRun = (await names()).find((name) => name !== 'own');
    const { params } = await pushKey('of-a-version');
    await client.POST('/v1/agents/{agentId}/versions', { params, body: {} });
    await pushKey('of-a-point');
    await client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before' } });
    const unused = await pushKey('never-used');
    await pushKey('of-the-draft');
    const all = await names();
    expect(all).toHaveLength(6);

    await sweep(1000);
    await eventually(async () => expect(await findings()).toBe(true));
    expect(await names()).toEqual(all);
    await skipDays(greenroom);
    await sweep(1001);
    await eventually(async () => expect(await names()).toEqual(all.filter((name) => name !== unused.name)));

    await client.POST('/v1/runs/{runId}/retry', { ...at(runId), body: { conversations: [0] } });
    await Array.fromAsync(runEvents(client, runId));
    expect(await names()).toContain(ofRun);
    expect((await body(client.GET('/v1/runs/{runId}', at(runId)))).counts.passed).toBe(2);
  });
});
