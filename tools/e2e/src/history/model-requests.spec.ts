import { DatabaseSync } from 'node:sqlite';
import { describe, expect, it } from '@jest/globals';
import { body, greenroom as connect, items, type Greenroom, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  judgeScores,
  LOOPBACK_ALLOWED,
  MODES,
  TestTenant,
  useInstallation,
  useStandIn,
  type Installation,
  type StandInRole,
} from '@greenroom/testing';
import { stored } from '../stored.ts';

const standIn = useStandIn();
const KEY = 'sk-a-key-that-must-not-be-kept';

const policyOf = (name: string) =>
  Array.from({ length: 400 }, (_, rule) => `Rule ${rule} of ${name}: "returns" need a receipt.`).join('\n');

const suiteOf = (name: string, count = 1) =>
  standIn.suite({
    agent: { instructions: policyOf(name), apiKey: KEY, tools: [{ name: 'get_order' }] },
    scenarios: Array.from({ length: count }, (_, index) => ({
      name: `Order ${index}`,
      objective: `Get help with order ${index}.`,
      context: { customer: index },
      toolResponses: { get_order: [{ describe: 'It was delivered.' }] },
      criteria: [{ id: 'helps', text: 'The agent helps' }],
    })),
  });

const requestsOf = (client: Greenroom, attemptId: string, limit?: number) =>
  Array.fromAsync(
    items((cursor) =>
      client.GET('/v1/attempts/{attemptId}/model-requests', {
        params: { path: { attemptId }, query: { cursor, limit } },
      }),
    ),
  );

const received = (...roles: StandInRole[]) =>
  roles
    .flatMap((role) => standIn.requests[role])
    .sort((a, b) => a.at - b.at)
    .map(({ text }) => text);
const allReceived = () => received('customer', 'agent', 'judge');
const bodiesOf = (requests: Schemas['ModelRequest'][]) => requests.map((request) => request.body!);

async function raw(greenroom: Installation, ...args: string[]) {
  const { stdout } = await greenroom.cli('show', ...args, '--raw');
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as Schemas['ModelRequest']);
}

describe.each(MODES)('requests to models, %s', (mode) => {
  const greenroom = useInstallation(mode, {
    env: { ...LOOPBACK_ALLOWED, GREENROOM_LEASE: '2s' },
    replicas: { simulator: 2, evaluator: 2 },
  });

  it('gives each one exactly as it was sent, through a review, a rescore and a retry', async () => {
    const { client } = await greenroom.serve();
    const overloaded = { status: 503, headers: { 'x-request-id': 'req_busy' } };
    standIn.answer('agent', [
      overloaded,
      { toolCalls: [{ name: 'get_order' }] },
      'Voilà 😀 \u009b2J\u001b[31m\n::error::no',
    ]);
    standIn.answer('judge', (asked) => {
      if (asked.number === 1) return 'Nonsense.';
      return asked.schema?.properties?.c1 ? judgeScores(asked, 2) : undefined;
    });
    const { report } = await greenroom.run(suiteOf('the first shop'));
    const { runId } = report;
    const requests = await requestsOf(client, `${runId}.0.1`, 4);
    expect(bodiesOf(requests)).toEqual(allReceived());
    expect(requests.map(({ purpose }) => purpose).join(' ')).toBe(
      'customer agent agent tools agent customer agent judge judge analysis',
    );
    expect(requests[0]).toMatchObject({ number: 1, step: 2, status: 200, requestId: 'chatcmpl-1', model: 'customer' });
    expect(requests[1]).toMatchObject({ status: 503, requestId: 'req_busy' });
    expect(JSON.stringify(report)).not.toContain('req_busy');

    expect((await greenroom.cli('show', runId, '0')).stdout).toContain('--prompts');
    const { stdout } = await greenroom.cli('show', runId, '0', '--prompts');
    expect(stdout).toContain('Request 1: customer, for step 2, HTTP 200, answered by customer, request id chatcmpl-1');
    expect(stdout).toContain('│ Rule 399 of the first shop: "returns" need a receipt.\n');
    expect(stdout).toContain('[system] as in request 2');
    for (const text of [stdout, (await greenroom.cli('show', runId, '0', '--raw')).stdout]) {
      expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
      expect(text).not.toMatch(/^\s*::/m);
    }

    await greenroom.cli('review', runId, '0', 'helps', 'failed', '--note', 'Agreed.');
    await greenroom.cli('rescore', runId);
    await greenroom.cli('retry', runId, '0');
    const all = await raw(greenroom, runId, '0');
    expect(bodiesOf(all)).toEqual(allReceived());
    expect(all[10]).toMatchObject({ purpose: 'judge', evaluation: 3 });
  });

  it.each([
    ['openai-responses', { type: 'openai-responses' }],
    ['hosted', { type: 'hosted', specialists: [{ name: 'billing', instructions: policyOf('billing') }] }],
  ])('gives those of an agent of type %s', async (_, agent) => {
    standIn.answer('agent', ({ number, body: { tools } }) => {
      const [route] = (tools ?? []) as { function: { name: string } }[];
      return number === 1 && route ? { toolCalls: [{ name: route.function.name }] } : undefined;
    });
    const { report } = await greenroom.run(standIn.suite({ agent: { instructions: policyOf('a shop'), ...agent } }));
    expect(report.outcome).toBe('passed');
    expect(bodiesOf(await raw(greenroom, report.runId, '0'))).toEqual(allReceived());
    expect(standIn.requests.agent.at(-1)!.text.includes('Rule 1 of billing')).toBe('specialists' in agent);
  });

  it('shows what an interrupted attempt sent', async () => {
    standIn.answer('agent', () => ({ status: 400, body: { error: { message: 'No.' } } }));
    const { report } = await greenroom.run(suiteOf('a refusing shop'));
    const requests = await raw(greenroom, report.runId, '0');
    expect(bodiesOf(requests)).toEqual(allReceived());
    expect(requests.at(-1)).toMatchObject({ purpose: 'agent', status: 400 });
  });

  it('stores a policy a few times for a whole run, exports it, and erases it with the run', async () => {
    const { client } = await greenroom.serve();
    const marker = 'Rule 200 of the large shop';
    const { runId } = (await greenroom.run(suiteOf('the large shop', 40))).report;
    const everything = async (id: string, count: number) =>
      (await Promise.all(Array.from({ length: count }, (_, index) => requestsOf(client, `${id}.${index}.1`)))).flat();
    const sent = allReceived().sort();
    expect(bodiesOf(await everything(runId, 40)).sort()).toEqual(sent);

    await greenroom.cli('export', runId, '--out', 'run.jsonl');
    const file = greenroom.read('run.jsonl');
    // Once in the run's definition. For the agent and for the judge: in each replica's first request, and shared.
    expect(file.split(marker).length - 1).toBeLessThanOrEqual(mode === 'cluster' ? 9 : 5);
    expect((await stored(greenroom)).join()).not.toContain(KEY);
    expect(await greenroom.cli('replay', runId)).toMatchObject({ code: 0, stderr: '' });
    const last = await raw(greenroom, runId, '39');
    expect(await raw(greenroom, 'run.jsonl', '39')).toEqual(last);

    standIn.reset();
    const fork = (await greenroom.reported('fork', runId, '39', '--turn', '2')).report;
    expect(bodiesOf(await everything(fork.runId, 1))).toEqual(allReceived());
    await client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } });
    for (const erased of [`${runId}.39.1`, `${fork.runId}.0.1`])
      await expect(requestsOf(client, erased)).rejects.toMatchObject({ status: 404 });
    const sharedTexts = new RegExp(`shared-text/(${runId}|${fork.runId})`);
    await eventually(async () => expect((await stored(greenroom)).join()).not.toMatch(sharedTexts));

    const elsewhere = await TestTenant.create(greenroom);
    await elsewhere.client.POST('/v1/exports', { body: file, bodySerializer: () => file });
    expect(bodiesOf(await requestsOf(elsewhere.client, `${runId}.39.1`))).toEqual(bodiesOf(last));
    const again = elsewhere.client.GET('/v1/runs/{runId}/export', { params: { path: { runId } }, parseAs: 'text' });
    expect(await body(again)).toBe(file);
  });

  it('carries on after a crash, without the request that was in flight', async () => {
    const tenant = await TestTenant.create(greenroom);
    standIn.answer('agent', ({ number }) => (number === 2 ? new Promise(() => {}) : undefined));
    const runId = await tenant.start(await tenant.push(suiteOf('a crashing shop')));
    await eventually(() => expect(standIn.requests.agent).toHaveLength(2));
    const simulators = [0, 1].map((replica) => greenroom.service('simulator', replica));
    for (const simulator of simulators) await simulator.kill();
    for (const simulator of simulators) await simulator.start();
    await tenant.finished(runId);
    expect(bodiesOf(await requestsOf(tenant.client, `${runId}.0.1`))).toEqual([...new Set(allReceived())]);
  });

  it("keeps them from other tenants, and from another run's token", async () => {
    const [tenant, stranger] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
    const [own, other] = [await tenant.run(suiteOf('a private shop')), await tenant.run(suiteOf('a private shop'))];
    const { token } = await body(tenant.client.POST('/v1/embed-tokens', { body: { runId: own.id, user: 'Ann' } }));
    const embedded = connect({ url: tenant.url, key: token });
    expect(await requestsOf(embedded, `${own.id}.0.1`)).toHaveLength(5);
    for (const client of [embedded, stranger.client])
      await expect(requestsOf(client, `${other.id}.0.1`)).rejects.toMatchObject({ status: 404 });
  });
});

describe('requests that were changed behind its back', () => {
  const greenroom = useInstallation('embedded');

  it.each([
    [
      'a request',
      `UPDATE events SET line = replace(line, 'receipt', 'voucher') WHERE stream LIKE 'attempt/%'`,
      /hash chain/,
    ],
    [
      'a shared text',
      `UPDATE events SET line = replace(line, 'receipt', 'voucher') WHERE stream LIKE 'shared-text/%'`,
      /shared text/,
    ],
    ['a removed text', `DELETE FROM events WHERE stream LIKE 'shared-text/%'`, /shared text/],
  ])('has %s caught by verify and replay', async (_, sql, complaint) => {
    const { runId } = (await greenroom.run(suiteOf('a shop', 3))).report;
    const database = new DatabaseSync(greenroom.path('.greenroom/greenroom.db'));
    database.exec(sql);
    database.close();
    const stderr = expect.stringMatching(complaint);
    expect(await greenroom.cli('replay', runId)).toMatchObject({ code: 3, stderr });
    await greenroom.cli('export', runId, '--out', 'changed.jsonl');
    expect(await greenroom.cli('verify', 'changed.jsonl')).toMatchObject({ code: 1, stderr });
    expect(await greenroom.cli('show', 'changed.jsonl', '2', '--prompts')).toMatchObject({
      code: 2,
      stdout: '',
      stderr,
    });
  });
});
