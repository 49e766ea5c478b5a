import { beforeAll, describe, expect, it } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import { eventually, LOOPBACK_ALLOWED, MODES, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';
import { routesOf, type Route } from './routes.ts';

/** Opening a route is a decision, so it is written down here. The tool endpoint checks its attempt's token itself. */
const PUBLIC = ['GET /healthz', 'GET /readyz'];
const TOOL_ENDPOINT = / \/v1\/tool-endpoint\//;
const SCOPE_PARAMETERS = ['suiteId', 'runId', 'attemptId'];
const PRIVATE = 'Zanzibar';

describe.each(MODES)('every route, %s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED });
  let all: Route[];
  let guarded: Route[];
  let owner: TestTenant;
  /** What the owner has, by the name of the parameter that takes it. */
  let ids: Record<string, string>;
  let sibling: Schemas['Run'];

  const keyWith = async (role: 'traces' | 'read' | 'write') =>
    (await body(owner.client.POST('/v1/keys', { body: { name: role, role } }))).key;
  const token = async (wanted: Omit<Schemas['NewEmbedToken'], 'user'>) =>
    (await body(owner.client.POST('/v1/embed-tokens', { body: { user: 'someone', ...wanted } }))).token;
  const isScoped = ({ parameters }: Route) => parameters.some((name) => SCOPE_PARAMETERS.includes(name));

  /** Fails with every route whose status is not the expected one, or whose answer holds the owner's words. */
  async function expectRefused(
    routes: Route[],
    key: string | undefined,
    expected: (route: Route) => number,
    text?: string,
  ) {
    const wrong = [];
    for (const route of routes) {
      const answer = await route.call(key, ids, text);
      if (answer.status !== expected(route) || answer.text.includes(PRIVATE))
        wrong.push({ route: route.name, ...answer });
    }
    expect(routes).not.toEqual([]);
    expect(wrong).toEqual([]);
  }

  beforeAll(async () => {
    owner = await TestTenant.create(greenroom);
    const { client } = owner;
    all = await routesOf(owner.url);
    guarded = all.filter(({ access }) => access !== 'open');

    const scenarios = [{ id: 'first', name: PRIVATE, objective: PRIVATE, criteria: [{ id: 'helps', text: PRIVATE }] }];
    const run = await owner.run(standIn.suite({ name: PRIVATE, agent: { name: PRIVATE }, scenarios }));
    sibling = await owner.run(standIn.suite({ name: 'Sibling' }));
    const params = { path: { suiteId: run.suiteId } };
    const point = await body(client.POST('/v1/suites/{suiteId}/points', { params, body: { name: PRIVATE } }));
    const webhook = await body(client.POST('/v1/webhooks', { body: { url: `http://127.0.0.1:1/${PRIVATE}` } }));
    const key = await body(client.POST('/v1/keys', { body: { name: PRIVATE, role: 'read' } }));
    const secret = { url: `https://${PRIVATE}.example`, value: 'a-secret-value' };
    await client.PUT('/v1/secrets/{name}', { params: { path: { name: 'mine' } }, body: secret });
    const { client: operator } = await greenroom.serve();
    const tenant = { path: { tenantId: owner.id } };
    await operator.PATCH('/v1/tenants/{tenantId}', { params: tenant, body: { externalId: PRIVATE } });
    const path = { connectionName: 'theirs', libraryName: 'theirs' };
    const forOwner = { tenants: [owner.id], description: PRIVATE };
    await operator.PUT('/v1/platform/connections/{connectionName}', {
      params: { path },
      body: { ...forOwner, type: 'http', url: secret.url },
    });
    await operator.PUT('/v1/platform/criteria/{libraryName}', {
      params: { path },
      body: { ...forOwner, criteria: [{ neverSays: PRIVATE }] },
    });
    ids = {
      ...path,
      tenantId: owner.id,
      externalId: PRIVATE,
      agentId: run.versions[0]!.agentId,
      suiteId: run.suiteId,
      scenarioId: 'first',
      criterionId: 'helps',
      pointId: point.id,
      runId: run.id,
      index: '0',
      attemptId: `${run.id}.0.1`,
      webhookId: webhook.id,
      keyId: key.id,
      name: 'mine',
    };
  });

  it('states its access, and is open only by decision', () => {
    const names = (routes: Route[]) => routes.map(({ name }) => name).toSorted();
    expect(names(all.filter(({ access }) => !access))).toEqual([]);
    expect(names(all.filter(({ access, name }) => access === 'open' && !TOOL_ENDPOINT.test(name)))).toEqual(PUBLIC);
  });

  it("is walked with ids that exist, as the owner's own answers show", async () => {
    expect(guarded.filter(({ parameters: [first] }) => first && !ids[first]).map(({ name }) => name)).toEqual([]);
    for (const name of [
      'agents/{agentId}',
      'suites/{suiteId}/points/{pointId}',
      'runs/{runId}/conversations/{index}',
    ]) {
      const answer = await all.find((route) => route.name === `GET /v1/${name}`)?.call(owner.key, ids);
      expect(answer).toEqual({ status: 200, text: expect.stringContaining(PRIVATE) });
    }
  });

  it('answers 401 to no key and to a wrong one, before it looks at the body', async () => {
    const closed = all.filter(({ name }) => !PUBLIC.includes(name));
    await expectRefused(closed, undefined, () => 401, '{ not JSON');
    await expectRefused(closed, owner.key.slice(0, -4) + 'AAAA', () => 401);
  });

  it('answers 401 to an expired token', async () => {
    const expired = await token({ suiteId: ids.suiteId, expiresIn: 1 });
    const me = all.find(({ name }) => name === 'GET /v1/me');
    await eventually(async () => expect((await me?.call(expired, ids))?.text).toContain('expired'));
    await expectRefused(guarded, expired, () => 401);
  });

  it('answers 403 to a role that is too weak', async () => {
    const needing = (...roles: string[]) => guarded.filter(({ access = '' }) => roles.includes(access));
    await expectRefused(needing('read', 'write', 'admin', 'operator'), await keyWith('traces'), () => 403);
    await expectRefused(needing('traces', 'write', 'admin', 'operator'), await keyWith('read'), () => 403);
    await expectRefused(needing('admin', 'operator'), await keyWith('write'), () => 403);
    await expectRefused(needing('operator'), owner.key, () => 403);
  });

  it("answers 403 to a suspended tenant's key and token", async () => {
    const [{ client }, tenant] = [await greenroom.serve(), await TestTenant.create(greenroom)];
    const { token: signedIn } = await body(tenant.client.POST('/v1/sign-in-links'));
    const params = { path: { tenantId: tenant.id } };
    await client.PATCH('/v1/tenants/{tenantId}', { params, body: { suspended: true } });
    for (const key of [tenant.key, signedIn]) await expectRefused(guarded, key, () => 403);
  });

  it("keeps the operator's routes from an admin of the operator's own tenant", async () => {
    const { client } = await greenroom.serve();
    const { key } = await body(client.POST('/v1/keys', { body: { name: 'Admin', role: 'admin' } }));
    const { token: signedIn } = await body(client.POST('/v1/sign-in-links'));
    const routes = guarded.filter(({ access }) => access === 'operator');
    for (const bearer of [key, signedIn]) await expectRefused(routes, bearer, () => 403);
  });

  it("opens only the listing of runs, and cancelling, to the token of the operator's page", async () => {
    const overview = { params: { query: { overview: true } } };
    await expect(owner.client.POST('/v1/sign-in-links', overview)).rejects.toMatchObject({ status: 403 });
    const { token: signedIn } = await body((await greenroom.serve()).client.POST('/v1/sign-in-links', overview));
    const open = [];
    for (const route of guarded.filter(({ access }) => access === 'operator'))
      if ((await route.call(signedIn, ids)).status !== 403) open.push(route.name);
    expect(open).toEqual(['GET /v1/all-runs', 'POST /v1/tenants/{tenantId}/runs/{runId}/cancel']);
  });

  it('stores nothing for a read key', () => {
    const posts = guarded.filter(({ access, method }) => access === 'read' && method !== 'GET');
    const onlyCompute = /^POST .*\/(estimate|trends|embed-tokens|sign-in-links)$/;
    expect(posts.map(({ name }) => name).filter((name) => !onlyCompute.test(name))).toEqual([]);
  });

  it("answers 404 to another tenant's ids, and lists nothing of that tenant's", async () => {
    const stranger = await TestTenant.create(greenroom);
    // A secret's name is the caller's own to take.
    const byId = guarded.filter(({ name, parameters }) => parameters.length && name !== 'PUT /v1/secrets/{name}');
    await expectRefused(byId, stranger.key, ({ access }) => (access === 'operator' ? 403 : 404));

    for (const route of guarded.filter(({ method, parameters }) => method === 'GET' && !parameters.length)) {
      const { text } = await route.call(stranger.key, ids);
      expect(`${route.name} ${text}`).not.toMatch(new RegExp([PRIVATE, owner.id, ids.runId].join('|'), 'i'));
    }
  });

  it.each(['suite', 'run'])("is closed to a writing token for another %s of the owner's", async (kind) => {
    const scope = kind === 'suite' ? { suiteId: sibling.suiteId } : { runId: sibling.id };
    const routes = guarded.filter(({ name }) => name !== 'GET /v1/me');
    await expectRefused(routes, await token({ ...scope, role: 'write' }), (route) =>
      isScoped(route) && (route.access === 'read' || route.access === 'write') ? 404 : 403,
    );
  });

  it("lets a suite's token read what the owner reads of that suite, and nothing more", async () => {
    const key = await token({ suiteId: ids.suiteId });
    const open = guarded.filter((route) => route.access === 'read' && (isScoped(route) || route.name === 'GET /v1/me'));
    for (const route of open) {
      const [{ status }, { status: ownersStatus }] = [await route.call(key, ids), await route.call(owner.key, ids)];
      expect(`${route.name} ${status}`).toBe(`${route.name} ${ownersStatus}`);
    }
    await expectRefused(
      guarded.filter((route) => !open.includes(route)),
      key,
      () => 403,
    );
  });

  it("keeps a run's token from the rest of that run's suite", async () => {
    const ofSuite = guarded.filter(({ parameters, access }) => parameters.includes('suiteId') && access === 'read');
    await expectRefused(ofSuite, await token({ runId: ids.runId }), () => 404);
  });
});
