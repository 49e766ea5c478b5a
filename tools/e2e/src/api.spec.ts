import { describe, expect, it } from '@jest/globals';
import { body, items } from '@greenroom/sdk';
import { LOOPBACK_ALLOWED, MODES, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';

const MIB = 2 ** 20;

async function send({ url, key }: { url: string; key: string }, line: string, text?: string, headers = {}) {
  const [method, path] = line.split(' ');
  const init = { method, body: text, headers: { authorization: `Bearer ${key}`, ...headers } };
  const response = await fetch(url + path, init);
  return { status: response.status, headers: response.headers, text: await response.text() };
}

describe('bad requests', () => {
  const greenroom = useInstallation('embedded');

  it.each([
    ['POST /v1/tenants', '{"name":', 400, 'not JSON'],
    ['POST /v1/tenants', '{"nme":"Acme"}', 400, 'Did you mean `name`?'],
    ['POST /v1/tenants', '[]', 400, 'Give keys and values'],
    ['POST /v1/tenants', JSON.stringify({ name: 'x'.repeat(MIB) }), 413, 'at most 1 MiB'],
    ['PUT /v1/suites', '['.repeat(2 * MIB), 413, '64 levels'],
    ['GET /v1/tenants?limit=many', undefined, 400, 'whole number'],
    ['GET /v1/runs/%E0%A4%A', undefined, 400, 'not a valid url'],
    ['GET /v1/nothing', undefined, 404, 'no such route'],
    ['POST /nothing', '{', 404, 'no such route'],
  ])('get problem+json, case %#', async (line, text, status, words) => {
    const answer = await send(await greenroom.serve(), line, text);
    expect(answer.headers.get('content-type')).toContain('application/problem+json');
    expect(JSON.parse(answer.text)).toMatchObject({ status, title: expect.any(String) });
    expect(answer).toMatchObject({ status, text: expect.stringContaining(words) });
  });
});

describe.each(MODES)('the API, %s', (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { gateway: 2 } });

  it('starts one run for requests that share an idempotency key, at any gateways', async () => {
    const tenant = await TestTenant.create(greenroom);
    const line = `POST /v1/suites/${await tenant.push(standIn.suite())}/runs`;
    const start = (replica: number, text = '{}') =>
      send({ ...tenant, url: greenroom.service('gateway', replica).url }, line, text, { 'idempotency-key': 'once' });

    expect((await start(0, '{"repetitions":0}')).status).toBe(400);
    const racing = await Promise.all([0, 1, 0, 1].map((replica) => start(replica)));
    const repeat = await start(1);
    expect(repeat.headers.get('idempotent-replayed')).toBe('true');
    expect(repeat.status).toBe(201);
    for (const { text } of racing.filter(({ status }) => status !== 409)) expect(text).toBe(repeat.text);
    expect((await start(0, '{"full":true}')).text).toContain('different request');
    expect((await body(tenant.client.GET('/v1/runs'))).items).toHaveLength(1);
    await tenant.finished((JSON.parse(repeat.text) as { id: string }).id);
  });

  it("never replays one key's answer to another", async () => {
    const tenant = await TestTenant.create(greenroom);
    const { key } = await body(tenant.client.POST('/v1/keys', { body: { name: 'Second', role: 'admin' } }));
    const makeKey = async (caller: { url: string; key: string }) =>
      (await send(caller, 'POST /v1/keys', '{"name":"CI","role":"read"}', { 'idempotency-key': 'k' })).text;

    const first = await makeKey(tenant);
    expect(await makeKey(tenant)).toBe(first);
    expect(await makeKey({ url: tenant.url, key })).not.toBe(first);
  });

  it('sends a secret only to its origin, and never shows it', async () => {
    const tenant = await TestTenant.create(greenroom);
    const value = 'sk-write-only-0123456789';
    const params = { path: { name: 'shop' } };
    const saved = await body(
      tenant.client.PUT('/v1/secrets/{name}', { params, body: { url: standIn.agent().baseUrl, value } }),
    );
    const suiteAt = (baseUrl: string) => standIn.suite({ agent: { apiKey: saved.reference, baseUrl } });

    const run = await tenant.run(suiteAt(standIn.agent().baseUrl));
    expect(standIn.requests.agent[0]?.headers.authorization).toBe(`Bearer ${value}`);
    await expect(tenant.push(suiteAt('https://other.example/v1'))).rejects.toMatchObject({ status: 400 });
    for (const path of ['secrets', `suites/${run.suiteId}/file`, `runs/${run.id}/export`]) {
      expect(await send(tenant, `GET /v1/${path}`)).toMatchObject({
        status: 200,
        text: expect.not.stringContaining(value),
      });
    }

    await tenant.client.DELETE('/v1/secrets/{name}', { params });
    expect((await body(tenant.client.GET('/v1/secrets'))).items).toEqual([]);
  });

  it('is paged through by the SDK', async () => {
    const { client } = await TestTenant.create(greenroom);
    const names = ['a', 'b', 'c', 'd', 'e'];
    for (const name of names) {
      await client.PUT('/v1/secrets/{name}', {
        params: { path: { name } },
        body: { url: 'https://a.example', value: 'v' },
      });
    }
    const secrets = items((cursor) => client.GET('/v1/secrets', { params: { query: { cursor, limit: 2 } } }));
    expect(await Array.fromAsync(secrets, ({ name }) => name)).toEqual(names);
  });
});
