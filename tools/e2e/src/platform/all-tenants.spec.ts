import { randomBytes } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { body, greenroom as clientOf, items, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  LOOPBACK_ALLOWED,
  MODES,
  serveOnLoopback,
  TestTenant,
  useInstallation,
  useStandIn,
} from '@greenroom/testing';
import { stored } from '../stored.ts';

const PRIVATE = 'Zanzibar';
const scenarios = [{ name: 'Hello', script: [PRIVATE], criteria: [{ says: 'hello' }] }];

describe.each(MODES)("the operator's view of all tenants, %s", (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { 'run-orchestrator': 2 } });
  const operator = async () => (await greenroom.serve()).client;
  const feed = async (cursor?: string, limit = 1000) =>
    body((await operator()).GET('/v1/feed', { params: { query: { cursor, limit } } }));
  const allRuns = async (query: object) => {
    const client = await operator();
    return Array.fromAsync(items((cursor) => client.GET('/v1/all-runs', { params: { query: { ...query, cursor } } })));
  };

  it('feeds a reader each start and finish once, through a retry, a rebuild and erasures', async () => {
    const heard: Schemas['FeedItem'][] = [];
    let { next } = await feed('');
    const hear = (count: number) =>
      eventually(async () => {
        const page = await feed(next, 5);
        heard.push(...page.items);
        ({ next } = page);
        expect(heard).toHaveLength(count);
      });
    standIn.answer('agent', () => 'No.');
    const tenants = await Promise.all([1, 2, 3, 4, 5, 6].map(() => TestTenant.create(greenroom)));
    const runs = await Promise.all(tenants.map((tenant) => tenant.run(standIn.suite({ scenarios }))));
    await hear(12);

    const [{ client, id: tenantId }, runId] = [tenants[0]!, runs[0]!.id];
    standIn.answer('agent', () => 'hello');
    await client.POST('/v1/runs/{runId}/retry', { params: { path: { runId } }, body: {} });
    await hear(13);
    await client.POST('/v1/rebuild');
    await client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } });
    await (await operator()).DELETE('/v1/tenants/{tenantId}', { params: { path: { tenantId: tenants[1]!.id } } });
    await hear(14);

    expect(heard.filter((item) => item.runId === runId)).toMatchObject([
      { type: 'run.started', tenantId },
      { type: 'run.finished', outcome: 'failed' },
      { type: 'run.finished' },
      { type: 'run.erased', tenantId },
    ]);
    expect(new Set(heard.map(({ id }) => id)).size).toBe(14);
    expect(await feed()).toEqual({ items: heard, next });
    expect(await feed(next)).toEqual({ items: [], next });
    for (const cursor of ['nonsense', '14', '14.AAAAAAAAAAAA', `9${next}`])
      await expect(feed(cursor)).rejects.toMatchObject({ status: 400 });
    const kept = runs.slice(2).map(({ id }) => id);
    await eventually(async () => expect((await allRuns({})).map(({ id }) => id)).toEqual(kept.sort().reverse()));
  });

  it('lists runs by tenant, status, date and last progress, and cancels one', async () => {
    const [client, tenant] = [await operator(), await TestTenant.create(greenroom)];
    const since = new Date().toISOString();
    standIn.answer('agent', () => ({ status: 401, body: { error: { message: PRIVATE } } }));
    const done = await tenant.run(standIn.suite({ scenarios }));
    standIn.answer('agent', () => new Promise<string>(() => {}));
    const between = new Date().toISOString();
    const runId = await tenant.start(done.suiteId);

    const ids = async (query: object) => (await allRuns({ limit: 1, ...query })).map(({ id }) => id);
    await eventually(async () => expect(await ids({ idleFor: '300ms' })).toEqual([runId]));
    expect(await ids({ idleFor: '10m' })).toEqual([]);
    expect(await ids({ tenantId: tenant.id })).toEqual([runId, done.id]);
    expect(await ids({ since, status: 'finished' })).toEqual([done.id]);
    expect(await ids({ since, before: between })).toEqual([done.id]);
    await expect(ids({ since: '2027-02-30' })).rejects.toMatchObject({ status: 400 });
    expect(JSON.stringify(done)).toContain(PRIVATE);
    expect(JSON.stringify([await allRuns({}), await feed()])).not.toContain(PRIVATE);

    const cancel = (tenantId: string) =>
      body(client.POST('/v1/tenants/{tenantId}/runs/{runId}/cancel', { params: { path: { tenantId, runId } } }));
    await expect(cancel('operator')).rejects.toMatchObject({ status: 404 });
    expect(await cancel(tenant.id)).toMatchObject({ tenantName: 'Acme', stopReason: 'cancelled' });
    expect((await tenant.finished(runId)).stop?.message).toBe('Cancelled by operator.');
    const { stdout } = await greenroom.cli('tenants', 'runs', '--tenant', tenant.id, '--limit', '1');
    expect(stdout).toMatch(new RegExp(`^${tenant.id}  ${runId}  unresolved .* Acme: .*\\n$`));
  });

  it("sends every tenant's results to one webhook, signed with the operator's own secret", async () => {
    const secret = `whsec_${randomBytes(32).toString('base64')}`;
    const heard: Schemas['WebhookMessage'][] = [];
    const receiver = await serveOnLoopback(({ headers }, response, text) => {
      heard.push(new Webhook(secret).verify(text, headers as Record<string, string>) as Schemas['WebhookMessage']);
      response.end();
    });
    const { url, client } = await greenroom.serve();
    const wanted = { url: receiver.url, allTenants: true, secret };
    await expect(client.POST('/v1/webhooks', { body: { ...wanted, secret: 'short' } })).rejects.toMatchObject({
      status: 400,
    });
    const params = { path: { webhookId: (await body(client.POST('/v1/webhooks', { body: wanted }))).id } };
    const [one, other] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
    await client.PATCH('/v1/tenants/{tenantId}', {
      params: { path: { tenantId: one.id } },
      body: { externalId: 'org-1' },
    });
    standIn.answer('agent', () => 'No.');
    const [{ id: runId }] = await Promise.all([
      one.run(standIn.suite({ scenarios })),
      other.run(standIn.suite({ scenarios })),
    ]);
    standIn.answer('agent', () => ({ status: 401, body: { error: { message: PRIVATE } } }));
    await one.client.POST('/v1/runs/{runId}/retry', { params: { path: { runId } }, body: {} });

    await eventually(() => expect(heard).toHaveLength(3));
    expect(heard.map(({ data }) => data.externalId ?? data.tenantId).sort()).toEqual([other.id, 'org-1', 'org-1']);
    expect((await one.finished(runId)).reworkFailure?.message).toContain(PRIVATE);
    expect(JSON.stringify(heard)).not.toContain(PRIVATE);
    expect((await stored(greenroom)).join()).not.toContain(secret.slice(6));

    const { key } = await body(client.POST('/v1/keys', { body: { name: 'Admin', role: 'admin' } }));
    for (const admin of [one.client, clientOf({ url, key })]) {
      await expect(admin.POST('/v1/webhooks', { body: wanted })).rejects.toMatchObject({ status: 403 });
      expect((await body(admin.GET('/v1/webhooks'))).items).toEqual([]);
      await expect(admin.GET('/v1/webhooks/{webhookId}/deliveries', { params })).rejects.toMatchObject({ status: 404 });
      await expect(admin.DELETE('/v1/webhooks/{webhookId}', { params })).rejects.toMatchObject({ status: 404 });
    }

    const deliveries = async () => (await body(client.GET('/v1/webhooks/{webhookId}/deliveries', { params }))).items;
    await one.client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } });
    await eventually(async () => expect(await deliveries()).toMatchObject([{ tenantId: other.id }]));
    await client.DELETE('/v1/tenants/{tenantId}', { params: { path: { tenantId: other.id } } });
    await eventually(async () => expect(await deliveries()).toEqual([]));
    await client.DELETE('/v1/webhooks/{webhookId}', { params });
    expect((await body(client.GET('/v1/secrets'))).items).toEqual([]);
    await receiver.close();
  });
});
