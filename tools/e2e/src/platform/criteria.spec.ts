import { beforeAll, describe, expect, it } from '@jest/globals';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { LOOPBACK_ALLOWED, MODES, TestTenant, useInstallation, useStandIn } from '@greenroom/testing';

describe.each(MODES)("the platform's criteria, %s", (mode) => {
  const standIn = useStandIn();
  const greenroom = useInstallation(mode, { env: LOOPBACK_ALLOWED });
  let operator: Greenroom;

  const library = { params: { path: { libraryName: 'safety' } } };
  const save = (tenants: string[], ...criteria: Schemas['Criterion'][]) =>
    body(operator.PUT('/v1/platform/criteria/{libraryName}', { ...library, body: { tenants, criteria } }));
  const suite = (criterion: object = { says: 'hello' }) =>
    standIn.suite({ scenarios: [{ name: 'Hello', script: ['Hi'], criteria: [criterion] }] });
  const conversationOf = ({ client }: TestTenant, runId: string) =>
    body(client.GET('/v1/runs/{runId}/conversations/{index}', { params: { path: { runId, index: 0 } } }));

  beforeAll(async () => {
    operator = (await greenroom.serve()).client;
  });

  it('applies to the chosen tenants at any revision, while earlier runs keep their wording', async () => {
    const [acme, other] = [await TestTenant.create(greenroom), await TestTenant.create(greenroom)];
    standIn.answer('agent', () => 'hello, I guarantee it');
    const suiteId = await acme.push(suite());
    const params = { path: { suiteId } };
    const before = await body(acme.client.GET('/v1/suites/{suiteId}', { params }));

    // The agent has no such tool, which a tenant's own criterion would be refused for.
    await save([acme.id], { id: 'tone', text: 'The agent is civil' }, { neverCalled: 'delete_account' });
    const first = await acme.finished(await acme.start(suiteId));
    expect(first.counts.passed).toBe(1);
    await save([acme.id], { id: 'tone', text: 'The agent is warm' }, { neverSays: 'guarantee' });
    const second = await acme.finished(await acme.start(suiteId, { revision: before.revision }));
    expect(second.counts.failed).toBe(1);
    expect((await other.run(suite())).counts.passed).toBe(1);

    expect(await body(acme.client.GET('/v1/suites/{suiteId}', { params }))).toEqual(before);
    const then = JSON.stringify(await conversationOf(acme, first.id));
    expect(then).toContain('The agent is civil');
    expect(then).not.toContain('The agent is warm');
    const ids = ['platform:safety:tone', 'platform:safety:never-says-guarantee'];
    expect(await body(acme.client.GET('/v1/suites/{suiteId}/platform-criteria', { params }))).toEqual({
      items: [{ name: 'safety', criteria: ids.map((id) => expect.objectContaining({ id })) }],
    });
    expect(await body(other.client.GET('/v1/platform-criteria'))).toEqual({ items: [] });

    const run = { params: { path: { runId: first.id } } };
    await acme.client.POST('/v1/runs/{runId}/rescore', { ...run, body: {} });
    expect((await acme.finished(first.id)).counts.passed).toBe(1);
    await acme.client.POST('/v1/runs/{runId}/rescore', { ...run, body: { currentCriteria: true } });
    expect((await acme.finished(first.id)).counts.failed).toBe(1);

    await operator.DELETE('/v1/platform/criteria/{libraryName}', library);
    expect((await acme.finished(await acme.start(suiteId))).counts.passed).toBe(1);
  });

  it("cannot be removed, or replaced by a tenant's criterion of the same id", async () => {
    const acme = await TestTenant.create(greenroom);
    await save([acme.id], { id: 'tone', neverSays: 'guarantee' });
    const criterionId = 'platform:safety:tone';
    const path = { suiteId: await acme.push(suite()), criterionId };
    const { revision } = await body(acme.client.GET('/v1/suites/{suiteId}', { params: { path } }));
    const removal = { params: { path, query: { revision } } };
    await expect(acme.client.DELETE('/v1/suites/{suiteId}/criteria/{criterionId}', removal)).rejects.toMatchObject({
      status: 404,
    });
    await expect(acme.run(suite({ id: criterionId, says: 'hello' }))).rejects.toThrow("are the platform's");
  });

  it('refuses a criterion that could not be decided in every suite', async () => {
    for (const criterion of [{ matches: '(' }, { state: { a: 1 } }, { says: '{{facts.name}}' }])
      await expect(save([], criterion as Schemas['Criterion'])).rejects.toMatchObject({ status: 400 });
  });
});
