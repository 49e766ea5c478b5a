import { describe, expect, it } from '@jest/globals';
import { body, greenroom as sdk, type Schemas } from '@greenroom/sdk';
import { LOOPBACK_ALLOWED, MODES, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';

describe.each(MODES)('embedding, %s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { gateway: 2 } });

  async function embed(url: string, key: string, wanted: Omit<Schemas['NewEmbedToken'], 'user'>) {
    const issued = await body(sdk({ url, key }).POST('/v1/embed-tokens', { body: { user: 'user-7', ...wanted } }));
    return { ...issued, client: sdk({ url: greenroom.service('gateway', 1).url, key: issued.token }) };
  }

  it('records the end user as the actor, through any gateway', async () => {
    const tenant = await TestTenant.create(greenroom);
    const suiteId = await tenant.push(standIn.suite());
    const { client } = await embed(tenant.url, tenant.key, { suiteId, role: 'write' });
    const run = await body(client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: {} }));
    expect((await tenant.finished(run.id)).startedBy).toBe('user:user-7');
  });

  it('gives a token no more than its key has, and only one thing that exists', async () => {
    const { client, url, key } = await TestTenant.create(greenroom);
    const reader = await body(client.POST('/v1/keys', { body: { name: 'Reader', role: 'read' } }));
    await expect(embed(url, reader.key, { suiteId: 'x', role: 'write' })).rejects.toMatchObject({ status: 403 });
    await expect(embed(url, key, { suiteId: 'x' })).rejects.toMatchObject({ status: 404 });
    await expect(embed(url, key, {})).rejects.toMatchObject({ status: 400 });
    await expect(embed(url, key, { suiteId: 'x', runId: 'y' })).rejects.toMatchObject({ status: 400 });
  });

  it("keeps a writing token from the tenant's secrets, and a run's token from the rest of its suite", async () => {
    const tenant = await TestTenant.create(greenroom);
    const judge = { ...standIn.model('judge'), apiKey: 'secret:other' };
    await tenant.client.PUT('/v1/secrets/{name}', {
      params: { path: { name: 'other' } },
      body: { url: judge.baseUrl, value: 'sk-of-another-suite' },
    });
    const { id: runId, suiteId } = await tenant.run(standIn.suite());
    const ofSuite = (await embed(tenant.url, tenant.key, { suiteId, role: 'write' })).client;
    const ofRun = (await embed(tenant.url, tenant.key, { runId, role: 'write' })).client;
    const params = { path: { suiteId, runId, attemptId: `${runId}.0.1` } };
    const { revision } = await body(ofSuite.GET('/v1/suites/{suiteId}', { params }));

    for (const request of [
      () => ofSuite.PATCH('/v1/suites/{suiteId}', { params, body: { revision, models: { judge } } }),
      () => ofSuite.POST('/v1/runs/{runId}/rescore', { params, body: { judge } }),
      () => ofRun.POST('/v1/runs/{runId}/rescore', { params, body: { currentCriteria: true } }),
      () => ofRun.POST('/v1/attempts/{attemptId}/forks', { params, body: { draft: true } }),
    ]) {
      await expect(request()).rejects.toMatchObject({ status: 403 });
    }
    await ofRun.POST('/v1/runs/{runId}/rescore', { params, body: {} });
    await ofSuite.POST('/v1/attempts/{attemptId}/forks', { params, body: {} });
  });

  it("lets no suite's id lie under another's, where that suite's token would list its runs", async () => {
    const tenant = await TestTenant.create(greenroom);
    const problems = [{ path: ['id'], message: expect.stringContaining('slash') }];
    await expect(tenant.push(standIn.suite({ id: 'shop/eu' }))).rejects.toMatchObject({ status: 400, problems });
  });

  it('ends a revoked key at once on every gateway, with its tokens and their open streams', async () => {
    const tenant = await TestTenant.create(greenroom);
    const held = Promise.withResolvers<undefined>();
    standIn.answer('agent', () => held.promise);
    const runId = await tenant.start(await tenant.push(standIn.suite()));
    const { id: keyId, key } = await body(tenant.client.POST('/v1/keys', { body: { name: 'Host', role: 'read' } }));
    const { client } = await embed(tenant.url, key, { runId });
    const stream = await client.GET('/v1/runs/{runId}/events', { params: { path: { runId } }, parseAs: 'stream' });

    await tenant.client.DELETE('/v1/keys/{keyId}', { params: { path: { keyId } } });
    await expect(sdk({ url: tenant.url, key }).GET('/v1/me')).rejects.toMatchObject({ status: 401 });
    await expect(client.GET('/v1/me')).rejects.toMatchObject({ status: 401 });
    await expect(stream.response.text()).rejects.toMatchObject({ message: 'terminated' });
    held.resolve(undefined);
  });

  it("lets only the tenant's allowed origins frame only its embed page", async () => {
    const [tenant, other] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
    const allow = (...allowedOrigins: string[]) => tenant.client.PATCH('/v1/tenant', { body: { allowedOrigins } });
    const framers = async (path: string) =>
      (await fetch(tenant.url + path)).headers.get('content-security-policy')?.split('frame-ancestors ')[1];
    await allow('https://app.example.com', 'https://*.example.org');

    expect(await framers(`/embed/${tenant.id}/suites/x`)).toBe('https://app.example.com https://*.example.org');
    for (const path of ['/', '/index.html', '/suites/x', `/embed/${other.id}`, '/embed/nobody']) {
      expect(await framers(path)).toBe("'none'");
    }
    for (const origin of ['*', 'https://a.example; script-src *', 'https://a.example/page', 'https://*']) {
      await expect(allow(origin)).rejects.toMatchObject({ status: 400 });
    }
  });
});
