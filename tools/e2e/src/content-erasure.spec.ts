import { describe, expect, it } from '@jest/globals';
import { body, greenroom as connect, type Schemas } from '@greenroom/sdk';
import { eventually, LOOPBACK_ALLOWED, MODES, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';
import { stored } from './stored.ts';

const standIn = useStandIn();
const scenario = (id: string, text: string) => ({ id, name: id, script: [text], criteria: [{ neverSays: 'zzz' }] });

describe.each(MODES)('erasing what the catalog holds, %s', (mode) => {
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { 'test-catalog': 2 } });
  let checkpoint: Schemas['Checkpoint'] | undefined;

  async function expectSound() {
    const report = await body((await greenroom.serve()).client.POST('/v1/audits', { body: { checkpoint } }));
    expect(report).toMatchObject({ outcome: 'passed', findings: [], notes: [] });
    ({ checkpoint } = report);
  }

  async function expectGone(text: string) {
    await eventually(async () => expect((await stored(greenroom)).filter((one) => one.includes(text))).toHaveLength(0));
    await expectSound();
  }

  it('takes a scenario out of every revision and point, and names the runs that played it', async () => {
    const tenant = await TestTenant.create(greenroom);
    const { client } = tenant;
    const criteria = [{ id: 'calm', neverSays: 'idiot', appliesTo: ['real', 'made-up'] }];
    const suite = (text: string) =>
      standIn.suite({ criteria, scenarios: [scenario('real', text), scenario('made-up', 'Hello')] });
    const first = await tenant.run(suite('I am Ada Quill.'));
    const params = { path: { suiteId: first.suiteId } };
    const { revision } = await body(client.GET('/v1/suites/{suiteId}', { params }));
    await client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before' } });
    const compare = async (options: object) =>
      tenant.finished(
        (await body(client.POST('/v1/suites/{suiteId}/comparisons', { params, body: { repetitions: 1, ...options } })))
          .id,
      );
    const compared = await compare({ pointId: '1' });
    const other = await tenant.run(suite('I am Ada Quill, of Leeds.'), { scenarios: ['made-up'] });
    await expectSound();

    const erase = () =>
      client.DELETE('/v1/suites/{suiteId}/scenarios/{scenarioId}', {
        params: { path: { ...params.path, scenarioId: 'real' } },
      });
    expect(await body(erase())).toMatchObject({ kind: 'scenario', scenarioId: 'real', runs: [first.id, compared.id] });
    await expect(erase()).rejects.toMatchObject({ status: 404 });
    expect(JSON.stringify(await body(client.GET('/v1/suites/{suiteId}/changes', { params })))).not.toContain('Quill');
    expect(await body(client.GET('/v1/suites/{suiteId}/file', { params }))).toMatchObject({
      scenarios: [{ id: 'made-up' }],
    });
    expect(await tenant.finished(await tenant.start(first.suiteId, { revision }))).toMatchObject({
      total: 1,
      outcome: 'passed',
    });
    expect(await compare({ pointId: '1' })).toMatchObject({ total: 2 });

    const of = (runId: string) => ({ params: { path: { runId } } });
    expect(await body(client.GET('/v1/runs/{runId}/report', of(first.id)))).toMatchObject({ counts: { passed: 2 } });
    await client.GET('/v1/runs/{runId}/report', of(compared.id));
    await client.GET('/v1/runs/{runId}/comparison', of(compared.id));
    await client.POST('/v1/rebuild');
    expect(await body(client.GET('/v1/runs/{runId}/replay', of(first.id)))).toMatchObject({
      recomputed: 1,
      ofErased: 1,
      differences: [],
    });
    const file = await body(client.GET('/v1/runs/{runId}/export', { ...of(first.id), parseAs: 'text' }));
    const elsewhere = (await TestTenant.create(greenroom)).client;
    await elsewhere.POST('/v1/exports', { body: file, bodySerializer: () => file });
    expect(await body(elsewhere.GET('/v1/runs/{runId}/export', { ...of(first.id), parseAs: 'text' }))).toBe(file);
    await expectSound();
    await elsewhere.DELETE('/v1/runs/{runId}', of(first.id));
    expect(await greenroom.cli('verify', greenroom.write('run.jsonl', file))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Erased scenarios account for 1 evaluation'),
    });
    await expect(
      client.POST('/v1/runs/{runId}/retry', { ...of(first.id), body: { conversations: [0] } }),
    ).rejects.toMatchObject({ status: 409 });
    await client.GET('/v1/runs/{runId}/export', { ...of(other.id), parseAs: 'text' });
    await expectSound();
    for (const { id } of [first, compared]) await client.DELETE('/v1/runs/{runId}', of(id));
    await expectGone('Ada Quill');
  });

  it('erases a chat, a suite with its world, and an agent, whose ids can then be used again', async () => {
    const tenant = await TestTenant.create(greenroom);
    const { client } = tenant;
    const suite = standIn.suite({
      name: 'Private',
      agent: { instructions: 'Serve Bo Marsh.' },
      world: { state: { customer: 'Cy Thorn' } },
      criteria: [{ neverSays: 'Cy Thorn' }],
      scenarios: [scenario('one', 'I am Cy Thorn.')],
    });
    const run = await tenant.run(suite);
    const params = { path: { suiteId: run.suiteId, runId: run.id, agentId: run.versions[0]!.agentId } };
    await client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'For Cy Thorn' } });
    const chatAbout = async (text: string) => {
      const { id: chatId } = await body(client.POST('/v1/agents/{agentId}/chats', { params, body: {} }));
      const chat = { path: { ...params.path, chatId } };
      await client.POST('/v1/agents/{agentId}/chats/{chatId}/messages', { params: chat, body: { text } });
      return chat;
    };
    const chat = await chatAbout('I am Di Frost.');
    await chatAbout('I am Bo Marsh.');
    await expectSound();

    await client.DELETE('/v1/agents/{agentId}/chats/{chatId}', { params: chat });
    await expectGone('Di Frost');

    await expect(client.DELETE('/v1/agents/{agentId}', { params })).rejects.toMatchObject({ status: 409 });
    expect(await body(client.DELETE('/v1/suites/{suiteId}', { params }))).toMatchObject({ runs: [run.id] });
    expect(await body(client.DELETE('/v1/agents/{agentId}', { params }))).toMatchObject({ runs: [run.id] });
    await expect(client.GET('/v1/suites/{suiteId}', { params })).rejects.toMatchObject({ status: 404 });
    expect([await body(client.GET('/v1/suites')), await body(client.GET('/v1/agents'))]).toMatchObject([
      { items: [] },
      { items: [] },
    ]);
    await client.GET('/v1/runs/{runId}/report', { params });
    await expect(client.GET('/v1/runs/{runId}/export', { params })).rejects.toMatchObject({ status: 409 });
    await client.DELETE('/v1/runs/{runId}', { params });
    await expectGone('Cy Thorn');
    await expectGone('Bo Marsh');

    expect(await tenant.run(suite)).toMatchObject({ suiteId: run.suiteId, outcome: 'passed' });
    expect((await body(client.GET('/v1/suites/{suiteId}/points', { params }))).items).toEqual([]);
    await expectSound();
    await client.DELETE('/v1/tenants/{tenantId}', { params: { path: { tenantId: tenant.id } } });
    await expectGone('Cy Thorn');
  });

  it('passes every audit while suites are run, edited and erased', async () => {
    const tenant = await TestTenant.create(greenroom);
    const work = async (name: string) => {
      for (let round = 0; round < 4; round++) {
        const suite = standIn.suite({ name, scenarios: ['a', 'b', 'c'].map((id) => scenario(id, 'Hello')) });
        const { id: runId, suiteId, outcome } = await tenant.run(suite);
        expect(outcome).toBe('passed');
        const params = { path: { runId, suiteId, scenarioId: 'b' } };
        await Promise.all([
          tenant.client.DELETE('/v1/suites/{suiteId}/scenarios/{scenarioId}', { params }),
          tenant.push({ ...suite, scenarios: ['a', 'b', 'c'].map((id) => scenario(id, `Round ${round}`)) }),
        ]);
        await tenant.client.GET('/v1/suites/{suiteId}/changes', { params });
        await tenant.client.DELETE('/v1/runs/{runId}', { params });
        if (round % 2) await tenant.client.DELETE('/v1/suites/{suiteId}', { params });
      }
    };
    const progress = { isDone: false };
    const working = Promise.all(['One', 'Two'].map(work)).finally(() => (progress.isDone = true));
    const auditing = async () => {
      while (!progress.isDone) await expectSound();
    };
    await Promise.all([working, auditing()]);
    await expectSound();
  });

  it('keeps one history of who did what, with the names of revoked keys', async () => {
    const tenant = await TestTenant.create(greenroom, { concurrency: 3 });
    const key = await body(tenant.client.POST('/v1/keys', { body: { name: 'Nightly CI', role: 'admin' } }));
    const client = connect({ url: tenant.url, key: key.key });
    const scenarios = [scenario('a', 'Hi'), scenario('b', 'Hello')];
    const { id: suiteId } = await body(
      client.PUT('/v1/suites', { body: standIn.suite({ scenarios }) as Schemas['Suite'] }),
    );
    const run = await tenant.finished(await tenant.start(suiteId));
    await client.GET('/v1/runs/{runId}/export', { params: { path: { runId: run.id } }, parseAs: 'text' });
    await client.DELETE('/v1/suites/{suiteId}/scenarios/{scenarioId}', {
      params: { path: { suiteId, scenarioId: 'a' } },
    });
    await tenant.client.DELETE('/v1/keys/{keyId}', { params: { path: { keyId: key.id } } });

    const history = (query = {}) => body(tenant.client.GET('/v1/history', { params: { query } }));
    const { items } = await history();
    const byCi = { actorName: 'Nightly CI' };
    expect(items).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ actions: ['KeyRevoked'], name: 'Nightly CI', actorName: 'First key' }),
        expect.objectContaining({ actions: ['ScenarioErased'], subject: 'a', ...byCi }),
        expect.objectContaining({ actions: ['RunExported'], subject: run.id, ...byCi }),
        expect.objectContaining({ actions: ['AgentDrafted'], name: 'support', ...byCi }),
        expect.objectContaining({ actions: ['SuiteDescribed', 'ScenarioSaved'], name: 'Shop', ...byCi }),
        expect.objectContaining({ actions: ['TenantLimited'], details: { concurrency: 3 } }),
      ]),
    );
    expect(items).toHaveLength(8);

    const paged = [];
    for (let page = await history({ limit: 3 }); ; page = await history({ limit: 3, cursor: page.next })) {
      paged.push(...page.items);
      if (!page.next) break;
    }
    expect(paged).toEqual(items);
    expect((await history({ from: items[2]!.time, to: items[1]!.time })).items).toEqual(items.slice(1, 3));
    expect((await history({ to: '2020-01-01' })).items).toEqual([]);
    await expect(history({ from: '2027-02-30' })).rejects.toMatchObject({
      message: expect.stringContaining('no such date'),
    });
    expect((await greenroom.cli('history', '--tenant', tenant.id)).stdout).toMatch(/Nightly CI.*RunExported/);
  });
});
