import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { body, greenroom as clientOf, type Greenroom, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  LOOPBACK_ALLOWED,
  MODES,
  serveOnLoopback,
  TestTenant,
  useInstallation,
  useStandIn,
} from '@greenroom/testing';

const BY_EXTERNAL_ID = '/v1/tenants/by-external-id/{externalId}';
const at = (tenantId: string) => ({ params: { path: { tenantId } } });
const ensure = (client: Greenroom, externalId: string, name = 'Acme') =>
  body(client.PUT(BY_EXTERNAL_ID, { params: { path: { externalId } }, body: { name } }));

describe.each(MODES)("a platform's tenants, %s", (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { gateway: 2 } });
  const operator = async () => (await greenroom.serve()).client;
  const change = async (id: string, changes: Schemas['TenantChanges']) =>
    body((await operator()).PATCH('/v1/tenants/{tenantId}', { ...at(id), body: changes }));

  it('are made once for an external id, however many requests race', async () => {
    const { client, key } = await greenroom.serve();
    const gateways = [0, 1].map((replica) => clientOf({ url: greenroom.service('gateway', replica).url, key }));
    const answers = await Promise.all(Array.from({ length: 12 }, (_, n) => ensure(gateways[n % 2]!, 'org/7 ü')));

    const { id } = answers[0]!;
    expect(answers.map((answer) => answer.id)).toEqual(Array(12).fill(id));
    expect(answers.filter(({ apiKey }) => apiKey)).toHaveLength(1);
    expect((await body(client.GET('/v1/tenants/{tenantId}/keys', at(id)))).items).toHaveLength(1);
    await change(id, { name: 'Renamed' });
    const expected = { id, name: 'Renamed', externalId: 'org/7 ü', suspended: false };
    expect(await ensure(client, 'org/7 ü', 'Other')).toEqual(expected);
    expect((await body(client.GET('/v1/tenants'))).items).toEqual([expected]);
  });

  it('give up their external id when they are erased', async () => {
    const client = await operator();
    const { id } = await ensure(client, 'limits');
    await client.DELETE('/v1/tenants/{tenantId}', at(id));
    const found = () => body(client.GET(BY_EXTERNAL_ID, { params: { path: { externalId: 'limits' } } }));
    await expect(found()).rejects.toMatchObject({ status: 404 });
    const again = await ensure(client, 'limits');
    expect(again.id).not.toBe(id);
    expect((await found()).id).toBe(again.id);
  });

  it('can take an external id later, once, if it is free', async () => {
    const [one, other] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
    await change(one.id, { externalId: 'late' });
    expect((await ensure(await operator(), 'late')).id).toBe(one.id);
    await expect(change(other.id, { externalId: 'late' })).rejects.toMatchObject({ code: 'already_exists' });
    await expect(change(one.id, { externalId: 'later' })).rejects.toMatchObject({ code: 'conflict' });
    for (const externalId of ['', '..', 'a\nb', 'x'.repeat(201)])
      await expect(change(other.id, { externalId })).rejects.toMatchObject({ status: 400 });
  });

  it('keep their other limits when one changes, also at the same moment', async () => {
    const [client, { id }] = [await operator(), await TestTenant.create(greenroom, { monthlyTokens: 5 })];
    const limit = (limits: Schemas['LimitChanges']) =>
      body(client.PUT('/v1/tenants/{tenantId}/limits', { ...at(id), body: limits }));
    await Promise.all([limit({ concurrency: 2 }), limit({ streams: 3 })]);
    expect((await limit({})).limits).toMatchObject({ monthlyTokens: 5, concurrency: 2, streams: 3 });
    const { limits } = await limit({ reset: ['monthlyTokens', 'streams'] });
    expect(limits).toEqual({ concurrency: 2, streams: 100, requestsPerMinute: 3000 });
  });

  it('can switch their retention period off again', async () => {
    const { client } = await TestTenant.create(greenroom);
    const configure = async (settings: object) => (await body(client.PATCH('/v1/tenant', { body: settings }))).settings;
    await configure({ retentionDays: 30 });
    expect(await configure({ allowedOrigins: [] })).toEqual({ retentionDays: 30, allowedOrigins: [] });
    expect(await configure({ retentionDays: null })).toEqual({ allowedOrigins: [] });
  });

  it('lose their keys, streams and runs while suspended, and get their webhooks afterwards', async () => {
    const heard: string[] = [];
    const receiver = await serveOnLoopback((_, response, text) => void (heard.push(text), response.end()));
    const tenant = await TestTenant.create(greenroom);
    await tenant.client.POST('/v1/webhooks', { body: { url: receiver.url } });
    const { promise: held, resolve: letGo } = Promise.withResolvers<string>();
    standIn.answer('agent', () => held);
    const runId = await tenant.start(await tenant.push(standIn.suite()), { repetitions: 3, concurrency: 1 });
    await eventually(() => expect(standIn.requests.agent).toHaveLength(1));
    const following = tenant.finished(runId);

    await change(tenant.id, { suspended: true });
    await expect(following).rejects.toMatchObject({ status: 403, code: 'tenant_suspended' });
    await setTimeout(1500);
    expect(heard).toEqual([]);

    await change(tenant.id, { suspended: false });
    letGo('Hello');
    expect(await tenant.finished(runId)).toMatchObject({
      stop: { reason: 'cancelled', message: 'The tenant was suspended.' },
      counts: { unresolved: 3 },
    });
    await eventually(() => expect(heard).toEqual([expect.stringContaining(runId)]));
    await tenant.client.POST('/v1/runs/{runId}/retry', { params: { path: { runId } }, body: {} });
    expect((await tenant.finished(runId)).counts.passed).toBe(3);
    await receiver.close();
  });

  it('have their keys revoked by any operator key, which only an operator can make', async () => {
    const [{ url, client }, tenant] = [await greenroom.serve(), await TestTenant.create(greenroom)];
    const makeKey = (maker: Greenroom, role: 'admin' | 'operator') =>
      body(maker.POST('/v1/keys', { body: { name: role, role } }));
    const made = await makeKey(client, 'operator');
    const second = clientOf({ url, key: made.key });
    expect(await body(second.GET('/v1/me'))).toMatchObject({ role: 'operator', actor: `key:${made.id}` });

    const admin = clientOf({ url, key: (await makeKey(client, 'admin')).key });
    for (const maker of [admin, tenant.client])
      await expect(makeKey(maker, 'operator')).rejects.toMatchObject({ status: 403 });
    const misplaced = { ...at(tenant.id), body: { name: 'No', role: 'operator' } } as const;
    await expect(client.POST('/v1/tenants/{tenantId}/keys', misplaced)).rejects.toMatchObject({ status: 400 });

    const [key] = (await body(second.GET('/v1/tenants/{tenantId}/keys', at(tenant.id)))).items;
    const path = { tenantId: tenant.id, keyId: key!.id };
    await second.DELETE('/v1/tenants/{tenantId}/keys/{keyId}', { params: { path } });
    await client.DELETE('/v1/keys/{keyId}', { params: { path: { keyId: made.id } } });
    for (const revoked of [tenant.client, second])
      await expect(revoked.GET('/v1/me')).rejects.toMatchObject({ status: 401 });
  });
});
