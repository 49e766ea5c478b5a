import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from '@jest/globals';
import { body } from '@greenroom/sdk';
import { eventually, LOOPBACK_ALLOWED, MODES, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';

const scripted = [{ name: 'Hello', script: ['Hi'], criteria: [{ says: 'hello' }] }];

describe.each(MODES)("a tenant's limits, %s", (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED, replicas: { 'run-orchestrator': 2 } });

  function holdTheAgent() {
    const { promise, resolve: letGo } = Promise.withResolvers<string>();
    standIn.answer('agent', () => promise);
    return () => letGo('hello');
  }

  it('bound the attempts in flight over all its runs, each of which still finishes', async () => {
    const tenant = await TestTenant.create(greenroom, { concurrency: 3 });
    let [inFlight, most] = [0, 0];
    standIn.answer('agent', async () => {
      most = Math.max(most, ++inFlight);
      await setTimeout(20);
      inFlight--;
      return 'hello';
    });
    const suiteId = await tenant.push(standIn.suite({ scenarios: scripted }));
    const runIds = await Promise.all([1, 2, 3, 4, 5].map(() => tenant.start(suiteId, { repetitions: 6 })));

    for (const runId of runIds) expect((await tenant.finished(runId)).counts.passed).toBe(6);
    expect(most).toBeLessThanOrEqual(3);
    await eventually(async () => {
      const { items } = await body(tenant.client.GET('/v1/usage'));
      expect(items).toMatchObject([{ runs: 5, attempts: 30, usage: { agent: { calls: 30 } } }]);
    });
  });

  it("leave another tenant's run untouched while all its own seats are taken", async () => {
    const [busy, other] = [await TestTenant.create(greenroom, { concurrency: 2 }), await TestTenant.create(greenroom)];
    const letGo = holdTheAgent();
    const suite = standIn.suite({ scenarios: scripted });
    const runId = await busy.start(await busy.push(suite), { repetitions: 1000 });
    await eventually(() => expect(standIn.requests.agent).toHaveLength(2));

    standIn.answer('agent', () => 'hello');
    expect((await other.run(suite, { repetitions: 20 })).counts.passed).toBe(20);
    expect(standIn.requests.agent).toHaveLength(22);
    await busy.client.POST('/v1/runs/{runId}/cancel', { params: { path: { runId } } });
    letGo();
    await busy.finished(runId);
  });

  it("stop a run at the month's budget, keep what is finished, and refuse more", async () => {
    const tenant = await TestTenant.create(greenroom, { concurrency: 1, monthlyTokens: 250 });
    standIn.answer('agent', () => ({ content: 'hello', usage: { prompt_tokens: 90, completion_tokens: 10 } }));
    const run = await tenant.run(standIn.suite({ scenarios: scripted }), { repetitions: 10 });

    expect(run).toMatchObject({ stop: { reason: 'budget' }, counts: { passed: 3, unresolved: 7 } });
    const refusal = { status: 429, message: expect.stringContaining('budget of 250 tokens') };
    const retry = () => tenant.client.POST('/v1/runs/{runId}/retry', { params: { path: { runId: run.id } }, body: {} });
    await eventually(async () =>
      expect((await body(tenant.client.GET('/v1/usage'))).items[0]?.usage.agent?.calls).toBe(3),
    );
    await expect(tenant.start(run.suiteId)).rejects.toMatchObject(refusal);
    await expect(retry()).rejects.toMatchObject(refusal);
  });

  it('count grading too, and close it once the budget is spent', async () => {
    const { client } = await TestTenant.create(greenroom, { monthlyTokens: 1 });
    const conversations = [
      { id: 'one', transcript: [{ role: 'agent' as const, text: 'Hello' }], criteria: [{ text: 'It greets' }] },
    ];
    const grade = () => client.POST('/v1/grade', { body: { conversations, judge: standIn.models.judge } });

    await grade();
    expect((await body(client.GET('/v1/usage'))).items).toMatchObject([{ runs: 0, usage: { judge: { calls: 1 } } }]);
    await expect(grade()).rejects.toMatchObject({ status: 429 });
  });

  it('answer 429 past the request rate, for that tenant alone', async () => {
    const [eager, calm] = [
      await TestTenant.create(greenroom, { requestsPerMinute: 3 }),
      await TestTenant.create(greenroom),
    ];
    const ask = ({ url, key }: TestTenant) => fetch(`${url}/v1/me`, { headers: { authorization: `Bearer ${key}` } });
    const answers = [await ask(eager), await ask(eager), await ask(eager), await ask(eager), await ask(calm)];

    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 429, 200]);
    expect(Number(answers[3]?.headers.get('retry-after'))).toBeGreaterThan(0);
  });

  it('answer 429 past the open streams, until one is closed', async () => {
    const tenant = await TestTenant.create(greenroom, { streams: 1 });
    const letGo = holdTheAgent();
    const runId = await tenant.start(await tenant.push(standIn.suite({ scenarios: scripted })));
    const headers = { authorization: `Bearer ${tenant.key}` };
    const open = () => fetch(`${tenant.url}/v1/runs/${runId}/events`, { headers });

    const first = await open();
    expect([first.status, (await open()).status]).toEqual([200, 429]);
    await first.body?.cancel();
    await eventually(async () => expect((await open()).status).toBe(200));
    letGo();
  });
});
