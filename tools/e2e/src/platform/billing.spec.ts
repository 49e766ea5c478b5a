import { describe, expect, it } from '@jest/globals';
import { body, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  judgeScores,
  LOOPBACK_ALLOWED,
  MODES,
  TestTenant,
  useInstallation,
  useStandIn,
} from '@greenroom/testing';

const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } };
/** Of that usage: 600 tokens at $10 a million, 400 at $5 and 100 at $20. */
const JUDGE_CALL = 0.01;
/** The same at gpt-4o-mini's $0.15, $0.075 and $0.60. */
const AGENT_CALL = 0.00018;
const scenarios = [{ name: 'Hello', script: ['Hi'], criteria: ['It greets'] }];

describe.each(MODES)('billing, %s', (mode) => {
  const [standIn, known] = [useStandIn(), useStandIn()];
  const greenroom = useInstallation(mode, () => ({
    replicas: { 'run-orchestrator': 2 },
    env: {
      ...LOOPBACK_ALLOWED,
      OPENAI_BASE_URL: standIn.models.judge.baseUrl,
      OPENAI_API_KEY: 'the-operators-key',
      GREENROOM_MODEL: standIn.models.judge.model,
      GREENROOM_MODEL_PRICE: '10,20,5',
    },
  }));
  const at = (tenantId: string) => ({ params: { path: { tenantId } } });

  function suite(fields: object = {}) {
    standIn.answer('judge', (asked) => ({ ...judgeScores(asked, 9), usage }));
    known.answer('agent', () => ({ content: 'Hello', usage }));
    return { name: 'Billed', agent: known.agent({ model: 'gpt-4o-mini' }), scenarios, ...fields };
  }

  const billed = (tenantId: string, expected: Record<string, unknown>) =>
    eventually(async () => {
      const { tenants } = await body((await greenroom.serve()).client.GET('/v1/bill'));
      const bill = tenants.find((one) => one.tenantId === tenantId);
      expect(bill).toMatchObject(expected);
      return bill!;
    });

  it("splits a run by model, role and payer, whatever price the tenant states for the operator's model", async () => {
    const tenant = await TestTenant.create(greenroom);
    const judge = { model: standIn.models.judge.model, price: { input: 0, output: 0 } };
    const run = await tenant.run(suite({ models: { judge } }), { repetitions: 2, budget: { usd: 1 } });
    expect(run.spend.cost).toBeCloseTo(2 * AGENT_CALL, 10);

    const tokens = { day: run.startedAt.slice(0, 10), calls: 2, input: 2000, cachedInput: 800, output: 200 };
    const lines = [
      { ...tokens, role: 'agent', model: 'gpt-4o-mini', paidBy: 'tenant', cost: 2 * AGENT_CALL },
      { ...tokens, role: 'judge', model: judge.model, paidBy: 'operator', cost: 2 * JUDGE_CALL },
    ];
    const expected = { name: 'Acme', runs: 1, attempts: 2, operatorCost: 0.02, tenantCost: 2 * AGENT_CALL, lines };
    await billed(tenant.id, expected);
    await tenant.client.POST('/v1/rebuild');
    await tenant.client.DELETE('/v1/runs/{runId}', { params: { path: { runId: run.id } } });
    await billed(tenant.id, expected);
    expect((await greenroom.cli('tenants', 'bill')).stdout).toContain(
      `${tenant.id}  Acme  runs: 1, operator's key: $0.02`,
    );
  });

  it('bills a retry, a fork, a rescore by its own judge, and grading', async () => {
    const tenant = await TestTenant.create(greenroom);
    const agent = known.agent({ model: 'gpt-4o-mini', price: { input: 1000, output: 0 } });
    const { id: runId } = await tenant.run(suite({ agent }));
    const params = { path: { runId } };
    await tenant.client.POST('/v1/runs/{runId}/retry', { params, body: { conversations: [0] } });
    await tenant.finished(runId);
    const attempt = { path: { attemptId: `${runId}.0.1` } };
    await tenant.finished(
      (await body(tenant.client.POST('/v1/attempts/{attemptId}/forks', { params: attempt, body: {} }))).id,
    );
    await billed(tenant.id, { runs: 2, operatorCost: 0.03, tenantCost: 3, unpricedTokens: 0 });

    const own = { ...standIn.models.judge, apiKey: 'the-tenants-own-key' };
    await tenant.client.POST('/v1/runs/{runId}/rescore', { params, body: { judge: own } });
    await tenant.finished(runId);
    const conversations: Schemas['GradeRequest']['conversations'] = [
      { id: 'one', transcript: [{ role: 'agent', text: 'Hello' }], criteria: [{ text: 'It greets' }] },
    ];
    const withNulls = { model: own.model, baseUrl: null, headers: null } as never;
    for (const judge of [undefined, withNulls, own])
      await tenant.client.POST('/v1/grade', { body: { conversations, judge } });
    const ownCalls = standIn.requests.judge.length - 5;
    const { lines } = await billed(tenant.id, { operatorCost: 0.05, tenantCost: 3, unpricedTokens: ownCalls * 1100 });
    expect(lines.filter(({ cost }) => cost === undefined)).toMatchObject([{ role: 'judge', paidBy: 'tenant' }]);
    expect(ownCalls).toBeGreaterThanOrEqual(2);
  });

  it('bills a chat by the version that it is with, and not by the draft', async () => {
    const tenant = await TestTenant.create(greenroom);
    const { client } = tenant;
    const { agentId } = await body(
      client.GET('/v1/suites/{suiteId}', { params: { path: { suiteId: await tenant.push(suite()) } } }),
    );
    const params = { path: { agentId } };
    await client.POST('/v1/agents/{agentId}/versions', { params, body: { note: 'First.' } });
    await tenant.push(suite({ agent: known.agent() }));
    await client.POST('/v1/agents/{agentId}/check', { params, body: { version: 1 } });
    const { id: chatId } = await body(client.POST('/v1/agents/{agentId}/chats', { params, body: { version: 1 } }));
    const message = { params: { path: { agentId, chatId } }, body: { text: 'Hi' } };
    await client.POST('/v1/agents/{agentId}/chats/{chatId}/messages', message);
    await billed(tenant.id, { lines: [{ role: 'agent', model: 'gpt-4o-mini', calls: 2, cost: 2 * AGENT_CALL }] });
  });

  it("stops at the month's dollars, also when a secret spells the operator's address", async () => {
    const tenant = await TestTenant.create(greenroom, { concurrency: 1, monthlyUsd: 0.025 });
    const { origin, pathname } = new URL(standIn.models.judge.baseUrl);
    const secret = { params: { path: { name: 'path' } }, body: { url: origin, value: pathname.slice(1) } };
    await tenant.client.PUT('/v1/secrets/{name}', secret);
    const judge = { model: standIn.models.judge.model, baseUrl: `${origin}/{{secret:path}}` };
    const run = await tenant.run(suite({ models: { judge } }), { repetitions: 10 });

    expect(run).toMatchObject({ stop: { reason: 'budget' }, counts: { passed: 3, unresolved: 7 } });
    await billed(tenant.id, { operatorCost: 0.03 });
    expect((await body(tenant.client.GET('/v1/usage'))).items).toMatchObject([{ operatorCost: 0.03 }]);
    await expect(tenant.start(run.suiteId)).rejects.toMatchObject({ status: 429, code: 'monthly_usd_spent' });
  });

  it('keeps what a tenant owes when it erases itself in the middle of a run', async () => {
    const [{ client }, tenant] = [await greenroom.serve(), await TestTenant.create(greenroom)];
    await client.PATCH('/v1/tenants/{tenantId}', { ...at(tenant.id), body: { externalId: 'org-9' } });
    const suiteId = await tenant.push(suite());
    known.answer('agent', ({ number }) => (number > 2 ? new Promise<string>(() => {}) : { content: 'Hello', usage }));
    await tenant.start(suiteId, { repetitions: 5, concurrency: 1 });
    await eventually(() => expect(known.requests.agent).toHaveLength(3));

    await tenant.client.DELETE('/v1/tenants/{tenantId}', at(tenant.id));
    const bill = await billed(tenant.id, { erased: true, externalId: 'org-9', runs: 1, operatorCost: 0.02 });
    expect(bill.name).toBeUndefined();
    expect((await body(client.GET('/v1/bill', { params: { query: { month: '2020-01' } } }))).tenants).toEqual([]);
  });
});

describe('a server whose model has no price', () => {
  const greenroom = useInstallation('embedded', {
    env: { GREENROOM_MODEL: 'home-made', OPENAI_BASE_URL: 'http://127.0.0.1:1' },
  });

  it('refuses a budget in dollars, which could never bind', async () => {
    const refusal = { status: 409, message: expect.stringContaining('GREENROOM_MODEL_PRICE') };
    await expect(TestTenant.create(greenroom, { monthlyUsd: 5 })).rejects.toMatchObject(refusal);
  });
});
