import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from '@jest/globals';
import { EXPORT_MEDIA_TYPE } from '@greenroom/audit';
import { AGENT_TYPES } from '@greenroom/definitions';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import {
  behindSocket,
  eventually,
  MODES,
  serveOnLoopback,
  TestTenant,
  useInstallation,
  useStandIn,
  type LoopbackServer,
} from '@greenroom/testing';
import { PROTOCOLS } from '../agents/fixtures/protocols.ts';

const KEY = 'platform-key-4f9a2c71d8';
const QUERY_KEY = 'query-key-77b1e0c3aa';
const json = (response: ServerResponse, value: object, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));

// No range is allowed here, so only a connection lets a tenant reach these servers.
describe.each(MODES)("the platform's connections, %s", (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode);
  let operator: Greenroom;
  let acme: TestTenant;
  let other: TestTenant;
  let platform: LoopbackServer;
  let seen: { url: string; headers: IncomingHttpHeaders; text: string }[];
  let answer: (response: ServerResponse, url: string) => unknown;

  const named = (connectionName = 'agents') => ({ params: { path: { connectionName } } });
  const save = (connection: object, name?: string) =>
    body(
      operator.PUT('/v1/platform/connections/{connectionName}', {
        ...named(name),
        body: { tenants: 'all', ...connection } as Schemas['Connection'],
      }),
    );
  const saveAgents = (fields: object = {}) =>
    save({ type: 'http', url: `${platform.url}/t/{{tenant.externalId}}/chat`, apiKey: KEY, ...fields });
  const suite = (agent: object = {}, scenario: object = {}) => ({
    name: 'Shop',
    agent: { name: 'support', type: 'http', connection: 'agents', toolsMocked: false, ...agent },
    scenarios: [{ name: 'Hello', script: ['Hi'], criteria: [{ says: 'hello' }], ...scenario }],
  });
  const read = async (tenant: TestTenant, path: string) => {
    const response = await fetch(`${tenant.url}/v1/${path}`, { headers: { authorization: `Bearer ${tenant.key}` } });
    expect(`${path} ${response.status}`).toBe(`${path} 200`);
    return response.text();
  };
  /** The run, and the text of its first conversation. */
  async function play(tenant: TestTenant, played: object) {
    const run = await tenant.run(played);
    return { run, text: await read(tenant, `runs/${run.id}/conversations/0`) };
  }
  const passed = { counts: expect.objectContaining({ passed: 1 }) };

  beforeAll(async () => {
    operator = (await greenroom.serve()).client;
    [acme, other] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
    const params = { path: { tenantId: acme.id } };
    await operator.PATCH('/v1/tenants/{tenantId}', { params, body: { externalId: 'org|1' } });
    platform = await serveOnLoopback(({ url = '', headers }, response, text) => {
      seen.push({ url, headers, text });
      return answer(response, url);
    });
  });
  beforeEach(() => {
    seen = [];
    answer = (response) => json(response, { messages: [{ text: 'hello' }] });
  });
  afterAll(() => platform.close());

  it('fills the tenant in, says whose attempt it is, and opens the range to nothing else', async () => {
    await saveAgents({ headers: { 'x-org': '{{tenant.id}}' } });
    const { run } = await play(acme, suite());
    expect(run).toMatchObject(passed);
    const told = {
      'greenroom-tenant-id': acme.id,
      'greenroom-run-id': run.id,
      'greenroom-attempt-id': `${run.id}.0.1`,
    };
    const headers = { authorization: `Bearer ${KEY}`, 'x-org': acme.id, ...told };
    expect(seen).toMatchObject([{ url: '/t/org%7C1/chat', headers }]);

    expect((await play(other, suite())).text).toContain('external id');
    const direct = suite({ connection: undefined, url: `${platform.url}/t/org%7C1/chat` });
    expect((await play(other, direct)).text).toContain('not a public address');
    expect(seen).toHaveLength(1);
  });

  it('shows a tenant neither the key nor the address, even when the agent repeats them', async () => {
    await saveAgents({ url: `${platform.url}/t/{{tenant.id}}/chat?key=${QUERY_KEY}`, description: 'Your agent' });
    answer = (response) => json(response, { messages: [{ text: `hello ${KEY} ${QUERY_KEY}` }] });
    const { run, text } = await play(acme, suite());
    const paths = [`runs/${run.id}`, `runs/${run.id}/export`, `agents/${run.versions[0]!.agentId}`, 'secrets'];
    const texts = [text, ...(await Promise.all(paths.map((path) => read(acme, path))))];
    answer = (response, url) => json(response, { error: `No ${platform.url}${url} for ${KEY}` }, 403);
    texts.push((await play(acme, suite())).text);
    const closed = await serveOnLoopback(() => {});
    await closed.close();
    await saveAgents({ url: closed.url });
    const agent = { params: { path: { agentId: run.versions[0]!.agentId } }, body: {} };
    const check = JSON.stringify(await body(acme.client.POST('/v1/agents/{agentId}/check', agent)));
    expect(check).toContain('the connection `agents`');

    for (const hidden of [KEY, QUERY_KEY, platform.url, closed.url.slice(7)])
      expect([...texts, check].join()).not.toContain(hidden);
    expect(await body(acme.client.GET('/v1/connections'))).toEqual({ items: [{ name: 'agents', type: 'http' }] });
  }, 120_000);

  it('refuses each field with which a tenant could aim it', async () => {
    await saveAgents();
    const url = 'https://elsewhere.example/';
    const oauth = { tokenUrl: url, clientId: 'a', clientSecret: 'b' };
    const fields = { url, oauth, apiKey: 'k', headers: { host: 'x' }, session: { url }, poll: { url }, request: {} };
    for (const [field, value] of Object.entries({ ...fields, reply: { text: 'a', sessionId: 'a' } })) {
      const problems = expect.arrayContaining([expect.objectContaining({ path: ['agent', field] })]);
      await expect(acme.push(suite({ [field]: value }))).rejects.toMatchObject({ status: 400, problems });
    }
    await expect(acme.push(suite({ type: 'a2a' }))).rejects.toThrow('is for an agent of type http');
    const history = [{ customer: 'Hi' }, { agent: 'Hello' }];
    const unsent = [{ message: expect.stringContaining('cannot be given a `history`') }];
    await expect(acme.push(suite({}, { history }))).rejects.toMatchObject({ problems: unsent });
    await save({ type: 'ai-sdk', url: platform.url, parameters: { org: '{{tenant.id}}' } });
    await expect(acme.push(suite({ type: 'ai-sdk', parameters: { org: 'b' } }))).rejects.toThrow('takes no `org`');
  });

  it("refuses the operator a connection that a tenant's values could steer, or that would show a key", async () => {
    const refused = (fields: object, path: string[]) =>
      expect(saveAgents(fields)).rejects.toMatchObject({ status: 400, problems: [{ path }] });
    await refused({ url: `${platform.url}/t/{{context.org}}/chat` }, ['url']);
    await refused({ url: `${platform.url}/{{context.a}}/{{tenant.id}}/chat` }, ['url']);
    await refused({ url: 'https://{{tenant.id}}.example/chat' }, ['url']);
    await refused({ headers: { 'x-org': '{{tenant.name}}' } }, ['headers']);
    await refused({ session: { url: 'https://elsewhere.example/' } }, ['session', 'url']);
    const model = { type: 'model', url: undefined, baseUrl: platform.url, models: ['m'] };
    await refused({ ...model, parameters: { api_key: KEY } }, ['parameters']);
  });

  it("keeps a scenario's context, a link, a card and a redirect inside the tenant's own path", async () => {
    const own = `/t/${acme.id}`;
    await saveAgents({ url: `${platform.url}/t/{{tenant.id}}/{{context.bot}}/{{context.verb}}` });
    expect((await play(acme, suite({}, { context: { bot: 'a', verb: 'b' } }))).run).toMatchObject(passed);
    for (const bot of ['..', `../${other.id}`])
      expect((await play(acme, suite({}, { context: { bot, verb: other.id } }))).text).toContain('outside what');

    await saveAgents({ url: `${platform.url}/t/{{tenant.id}}/chat`, poll: { every: '10ms' } });
    const sendsTo = (status: number, location: string) => (response: ServerResponse, url: string) =>
      url.endsWith('/chat')
        ? json(response, {}, status, { location })
        : json(response, { messages: [{ text: 'hello' }] });
    answer = sendsTo(202, `${own}/job`);
    expect((await play(acme, suite())).run).toMatchObject(passed);
    answer = sendsTo(202, `/t/${other.id}/job`);
    expect((await play(acme, suite())).text).toContain('outside what');
    answer = sendsTo(307, `/t/${other.id}/job`);
    expect((await play(acme, suite())).text).toContain('307');

    await save({ type: 'a2a', url: `${platform.url}/t/{{tenant.id}}`, apiKey: KEY });
    const binding = { url: `${platform.url}/t/${other.id}`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' };
    answer = (response) => json(response, { name: 'Mine', supportedInterfaces: [binding], capabilities: {} });
    expect((await play(acme, suite({ type: 'a2a' }))).text).toContain('outside what');
    expect(seen.map(({ url }) => url).filter((url) => !url.startsWith(`${own}/`))).toEqual([]);
  }, 120_000);

  it("opens a session with an OAuth token, and reads replies in the connection's way", async () => {
    await saveAgents({
      apiKey: undefined,
      oauth: { tokenUrl: `${platform.url}/token`, clientId: 'greenroom', clientSecret: KEY, scope: '{{tenant.id}}' },
      session: { url: `${platform.url}/sessions`, body: { org: '{{tenant.externalId}}' } },
      request: { body: { q: '{{message}}', session: '{{sessionId}}' } },
      reply: { text: 'say', sessionId: 'id', toolCalls: { path: 'calls' } },
    });
    answer = (response, url) =>
      json(response, url === '/token' ? { access_token: 'granted-token-1' } : { id: 's1', say: 'hello', calls: [] });
    const agent = { reports: ['tools'], tools: [{ name: 'refund' }] };
    expect((await play(acme, suite(agent, { criteria: [{ neverCalled: 'refund' }] }))).run).toMatchObject(passed);
    expect(seen).toMatchObject([
      { url: '/token', text: expect.stringContaining(`scope=${acme.id}`) },
      { url: '/sessions', text: '{"org":"org|1"}', headers: { authorization: 'Bearer granted-token-1' } },
      { url: '/t/org%7C1/chat', text: '{"q":"Hi","session":"s1"}' },
    ]);
  });

  it('gives forks a new key with no edit by the tenant, and nothing once the tenant has lost it', async () => {
    const { connection, revision } = await saveAgents();
    expect(JSON.stringify(connection)).not.toContain(KEY);
    expect(await save(connection)).toMatchObject({ revision });
    const { run } = await play(acme, suite());
    async function fork() {
      const params = { path: { attemptId: `${run.id}.0.1` } };
      return acme.finished((await body(acme.client.POST('/v1/attempts/{attemptId}/forks', { params, body: {} }))).id);
    }

    await saveAgents({ apiKey: `${KEY}-2` });
    expect(await fork()).toMatchObject(passed);
    await saveAgents({ tenants: [other.id] });
    expect(await read(acme, `runs/${(await fork()).id}/conversations/0`)).toContain('There is no connection');
    await expect(acme.push(suite())).rejects.toThrow('There is no connection');
    expect(await body(acme.client.GET('/v1/connections'))).toEqual({ items: [] });
    expect(seen.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`, `Bearer ${KEY}-2`]);

    await operator.DELETE('/v1/platform/connections/{connectionName}', named());
    expect(await body(operator.GET('/v1/secrets'))).toEqual({ items: [] });
  });

  it("takes no other tenant's path from an export, and nothing from a point once the connection is lost", async () => {
    await saveAgents({ url: `${platform.url}/t/{{tenant.id}}/chat` });
    const { run } = await play(acme, suite());
    const opened = await fetch(`${other.url}/v1/exports`, {
      method: 'POST',
      headers: { authorization: `Bearer ${other.key}`, 'content-type': EXPORT_MEDIA_TYPE },
      body: await read(acme, `runs/${run.id}/export`),
    });
    expect(opened.status).toBe(201);
    const attempt = { params: { path: { attemptId: `${run.id}.0.1` } }, body: {} };
    await expect(other.client.POST('/v1/attempts/{attemptId}/forks', attempt)).rejects.toThrow('export');

    const params = { path: { suiteId: run.suiteId } };
    const point = await body(acme.client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before' } }));
    await saveAgents({ tenants: [] });
    const comparison = acme.client.POST('/v1/suites/{suiteId}/comparisons', { params, body: { pointId: point.id } });
    const { id } = await acme.finished((await body(comparison)).id);
    expect(await read(acme, `runs/${id}/conversations/0`)).toContain('There is no connection');
    expect(seen).toHaveLength(1);
  });

  it.each([...AGENT_TYPES, 'socket'] as const)(
    'carries a conversation with tools to an agent of type %s',
    async (way) => {
      const type = way === 'socket' ? 'http' : way;
      const protocol = PROTOCOLS[type];
      const behind = await serveOnLoopback(protocol.server());
      const agent = way === 'socket' ? await behindSocket(behind.url) : behind;
      const { url, baseUrl, ...own } = protocol.fields(agent.url) as { url?: string; baseUrl?: string };
      await save({ apiKey: KEY, ...(url ? { type, url } : { type: 'model', baseUrl, models: ['shop'] }) });
      const scenario = {
        script: ['order 7'],
        toolResponses: { get_order: [{ returns: 'ok' }] },
        criteria: [{ called: 'get_order' }],
      };
      const tools = [{ name: 'get_order' }];
      const { run } = await play(acme, suite({ toolsMocked: undefined, type, ...own, tools }, scenario));
      await Promise.all([...new Set([agent, behind])].map((one) => one.close()));
      expect(run).toMatchObject(passed);
    },
  );

  it('is only a name in a suite file, pulled or not', async () => {
    await saveAgents({ url: `${platform.url}/t/{{tenant.id}}/chat` });
    expect(await greenroom.run(suite())).toMatchObject({ code: 0 });
    const { stdout } = await greenroom.cli('pull', 'Shop');
    expect(stdout).toContain('connection: agents');
    expect(stdout).not.toMatch(/secret:|127\.0\.0\.1/);
  });

  it('offers models, and fills no secret into what a tenant wrote', async () => {
    const { baseUrl } = standIn.model('agent');
    const secret = { params: { path: { name: 'gate' } }, body: { url: baseUrl, value: QUERY_KEY } };
    await operator.PUT('/v1/secrets/{name}', secret);
    const offered = { type: 'model', apiKey: KEY, parameters: { user: '{{tenant.id}}' } };
    await save({ ...offered, baseUrl: `${baseUrl}?k={{secret:gate}}`, models: ['bot-{{tenant.id}}'] }, 'bots');
    await save(
      { ...offered, baseUrl: standIn.model('judge').baseUrl, models: ['judge'], price: { input: 1e6, output: 0 } },
      'judges',
    );
    const tools = [{ name: 'lookup', description: '{{secret:gate}}' }];
    const agent = { type: 'openai-chat', connection: 'bots', model: `bot-${acme.id}`, toolsMocked: undefined, tools };
    const judge = {
      connection: 'judges',
      model: 'judge',
      parameters: { temperature: 0 },
      price: { input: 0, output: 0 },
    };
    const played = { ...suite(agent, { criteria: ['The agent helps'] }), models: { judge } };

    const { run } = await play(acme, played);
    expect(run).toMatchObject(passed);
    const headers = { authorization: `Bearer ${KEY}`, 'greenroom-run-id': run.id };
    expect(standIn.requests.agent).toMatchObject([{ path: expect.stringContaining(QUERY_KEY), headers }]);
    expect(standIn.requests.agent[0]!.text).not.toContain(QUERY_KEY);
    expect(JSON.parse(standIn.requests.judge[0]!.text)).toMatchObject({ user: acme.id, temperature: 0 });
    const recorded = await read(acme, `attempts/${run.id}.0.1/model-requests`);
    expect(recorded).toContain('lookup');
    for (const hidden of [KEY, QUERY_KEY, baseUrl]) expect(recorded).not.toContain(hidden);

    await eventually(async () => {
      const { lines } = (await body(operator.GET('/v1/bill'))).tenants.find(({ tenantId }) => tenantId === acme.id)!;
      expect(new Set(lines.map(({ paidBy }) => paidBy))).toEqual(new Set(['operator']));
      const judged = lines.find(({ role }) => role === 'judge')!;
      expect(judged.cost).toBe(judged.input);
    });

    await expect(other.push(played)).rejects.toThrow(`has no model \`bot-${acme.id}\``);
    const rerouted = { ...played, models: { judge: { ...judge, parameters: { api_base: platform.url } } } };
    await expect(acme.push(rerouted)).rejects.toThrow('takes no `api_base`');
    const knowledge = [{ name: 'page', url: `${baseUrl}/page` }];
    await expect(acme.push(suite({ ...agent, type: 'hosted', knowledge }))).rejects.toThrow('not a public address');
  });
});
