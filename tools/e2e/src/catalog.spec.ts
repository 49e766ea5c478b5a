import { beforeAll, describe, expect, it } from '@jest/globals';
import { body, type Greenroom } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const found = {
  name: 'found',
  schema: { type: 'object', required: ['id'] },
  examples: [{ input: { id: 'example-only' }, returns: { id: '{{input.id}}' } }],
};
const tools = [{ name: 'get_order', outcomes: [found] }];
const scenario = (name: string, fields: object = {}) => ({
  name,
  script: ['Hi'],
  criteria: [{ says: 'a' }],
  ...fields,
});

describe.each(MODES)('the catalog, %s', (mode) => {
  const greenroom = useInstallation(mode);
  let client: Greenroom;
  beforeAll(async () => void ({ client } = await greenroom.serve()));

  async function pushed(name: string, ...scenarios: ReturnType<typeof scenario>[]) {
    const { id: suiteId, revision } = await body(
      client.PUT('/v1/suites', { body: { ...standIn.suite({ agent: { name, tools } }), name, scenarios } }),
    );
    return { suiteId, revision, params: { path: { suiteId } } };
  }

  it('gives each refusal and problem a code, and a form its own words', async () => {
    const { params, revision } = await pushed('Coded', scenario('A'));
    const add = (fields: object) =>
      client.POST('/v1/suites/{suiteId}/scenarios', { params, body: { scenario: fields as { name: string } } });
    await expect(add({ colour: 'red', maxTurns: 0 })).rejects.toMatchObject({
      code: 'invalid',
      problems: [
        { code: 'unknown_field', path: ['scenario', 'colour'] },
        { code: 'required', path: ['scenario', 'name'] },
        { code: 'invalid_value', path: ['scenario', 'maxTurns'] },
      ],
    });
    await expect(add({ name: 'Mute' })).rejects.toMatchObject({
      problems: [
        {
          code: 'incomplete',
          message: 'The customer has nothing to say. Add what they want (`objective`) or a `script`.',
          formMessage: 'The customer has nothing to say. Add what they want or a `script`.',
        },
      ],
    });
    await expect(add(scenario('B', { id: 'a' }))).rejects.toMatchObject({ status: 409, code: 'already_exists' });

    const rename = (name: string) => client.PATCH('/v1/suites/{suiteId}', { params, body: { revision, name } });
    await rename('Coded first');
    await expect(rename('Coded second')).rejects.toMatchObject({ status: 409, code: 'stale_revision' });
  });

  it("publishes an agent's draft as immutable versions", async () => {
    const agent = standIn.agent({ name: 'Versioned' });
    const { id: agentId, revision } = await body(client.POST('/v1/agents', { body: { agent } }));
    const params = { path: { agentId } };
    const publish = () => body(client.POST('/v1/agents/{agentId}/versions', { params, body: {} }));
    const edit = () =>
      body(client.PUT('/v1/agents/{agentId}', { params, body: { revision, agent: { ...agent, model: 'next' } } }));

    expect(await publish()).toMatchObject({ latestVersion: 1, hasUnpublishedChanges: false });
    await expect(publish()).rejects.toMatchObject({ status: 409 });
    expect(await edit()).toMatchObject({ hasUnpublishedChanges: true });
    await expect(edit()).rejects.toMatchObject({ status: 409 });
    await expect(client.POST('/v1/agents', { body: { agent } })).rejects.toMatchObject({ status: 409 });
    expect(
      await body(client.GET('/v1/agents/{agentId}/versions/{number}', { params: { path: { agentId, number: 1 } } })),
    ).toEqual({ agentId, number: 1, revision: 1, agent });
  });

  it('creates, copies, renames, archives, searches and pages suites, and records who did', async () => {
    const { suiteId, params } = await pushed('Paged 1', scenario('A'));
    const copy = await body(client.POST('/v1/suites', { body: { name: 'Paged 2', copyOf: suiteId } }));
    const blank = await body(client.POST('/v1/suites', { body: { name: 'Paged 3', agentId: copy.agentId } }));
    expect([copy.scenarioCount, blank.scenarioCount]).toEqual([1, 0]);

    const edit = (fields: object) => client.PATCH('/v1/suites/{suiteId}', { params, body: { revision: 1, ...fields } });
    await expect(edit({ name: 'Paged 2' })).rejects.toMatchObject({ status: 409 });
    await edit({ name: 'Paged first', archived: true });
    await expect(client.POST('/v1/suites/{suiteId}/runs', { params, body: {} })).rejects.toThrow('archived');

    const list = (query: object) =>
      body(client.GET('/v1/suites', { params: { query: { search: 'PAGED', limit: 1, ...query } } }));
    const first = await list({});
    expect([first, await list({ cursor: first.next })]).toEqual([{ items: [copy], next: copy.id }, { items: [blank] }]);
    expect((await list({ archived: true })).items).toMatchObject([{ name: 'Paged first' }]);
    expect((await body(client.GET('/v1/suites/{suiteId}/changes', { params }))).items[0]).toMatchObject({
      type: 'SuiteDescribed',
      actor: expect.stringMatching(/./),
    });
  });

  it("lets only one of two edits of a revision through, and shares a scenario's criterion", async () => {
    const { suiteId, revision, params } = await pushed('Edited', scenario('Größe'), scenario('B', { criteria: [] }));
    const edits = await Promise.allSettled(
      ['Calm', 'Cross'].map((persona) =>
        client.PUT('/v1/suites/{suiteId}/scenarios/{scenarioId}', {
          params: { path: { suiteId, scenarioId: 'größe' } },
          body: { revision, scenario: scenario('Größe', { persona }) },
        }),
      ),
    );
    expect(edits.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);

    const runnable = async () =>
      (await body(client.GET('/v1/suites/{suiteId}/scenarios', { params }))).items.map((one) => one.runnable);
    expect(await runnable()).toEqual([true, false]);
    await expect(client.POST('/v1/suites/{suiteId}/runs', { params, body: {} })).rejects.toMatchObject({ status: 400 });

    const own = (await body(client.GET('/v1/suites/{suiteId}/criteria', { params }))).items[0]!;
    const sharing = {
      revision: own.revision,
      scenarioId: own.scenarioId,
      criterion: { ...own.criterion, appliesTo: 'all' as const },
    };
    expect(
      await body(
        client.PUT('/v1/suites/{suiteId}/criteria/{criterionId}', {
          params: { path: { suiteId, criterionId: own.id } },
          body: sharing,
        }),
      ),
    ).toMatchObject({ assigned: 2, label: 'Says "a"' });
    expect(await runnable()).toEqual([true, true]);
  });

  it("copies a tool's example into a scenario, and never shows its input to the agent", async () => {
    const { suiteId, revision } = await pushed(
      'Typed',
      scenario('A', { criteria: [{ called: 'get_order', returns: { id: '7' } }] }),
    );
    const { items } = await body(
      client.GET('/v1/suites/{suiteId}/response-examples', {
        params: { path: { suiteId }, query: { tool: 'get_order' } },
      }),
    );
    const respond = (response: object) =>
      client.PUT('/v1/suites/{suiteId}/scenarios/{scenarioId}/response', {
        params: { path: { suiteId, scenarioId: 'a' } },
        body: { revision, tool: 'get_order', response },
      });
    await expect(respond({ returns: { id: '8' } })).rejects.toMatchObject({
      status: 400,
      problems: [{ code: 'contradiction', fix: { returns: { id: '8' } } }],
    });
    await respond(items[0]!.response);

    standIn.answer('agent', [{ toolCalls: [{ name: 'get_order', input: { id: '7' } }] }]);
    expect((await greenroom.run((await greenroom.cli('pull', suiteId)).stdout)).code).toBe(0);
    expect(standIn.requests.agent.map(({ text }) => text).join()).not.toContain('example-only');
  });

  it("saves a point without calling anything, and says how today's plan differs", async () => {
    const { suiteId, params } = await pushed('Points', scenario('Kept'), scenario('Changed'), scenario('Removed'));
    expect((await greenroom.cli('publish', 'Points')).stdout).toContain('as version 1');
    const point = await body(
      client.POST('/v1/suites/{suiteId}/points', { params, body: { name: 'Before', version: 1 } }),
    );
    await pushed(
      'Points',
      scenario('Kept', { group: 'New' }),
      scenario('Changed', { criteria: [{ says: 'b' }] }),
      scenario('Added'),
    );

    expect(
      await body(
        client.GET('/v1/suites/{suiteId}/points/{pointId}/difference', {
          params: { path: { suiteId, pointId: point.id } },
        }),
      ),
    ).toMatchObject({
      added: [{ id: 'added' }],
      removed: [{ id: 'removed' }],
      changed: [{ id: 'changed', fields: ['criteria'] }],
      unchanged: 1,
    });
    expect((await body(client.GET('/v1/suites/{suiteId}/points', { params }))).items).toEqual([point]);
    expect(standIn.requests.agent).toEqual([]);
  });

  it('drafts an update without saving it, and says so when the model gives none', async () => {
    const { revision, params } = await pushed('Drafted', scenario('A'));
    const sketch = {
      name: 'A',
      persona: '',
      objective: 'x',
      facts: [],
      toolResponses: [],
      criteria: ['Helps'],
      mustCall: ['get_order'],
      mustNotCall: [],
    };
    standIn.answer('judge', ({ number }) => (number === 1 ? { json: { scenarios: [sketch] } } : 'Sorry.'));
    const prepare = () => body(client.POST('/v1/suites/{suiteId}/drafts', { params, body: { update: 'a' } }));

    expect((await prepare()).drafts).toMatchObject([
      { revision, scenario: { id: 'a', criteria: [{ says: 'a' }, { text: 'Helps' }, { called: 'get_order' }] } },
    ]);
    await expect(prepare()).rejects.toThrow('No drafts were made');
    expect(await body(client.GET('/v1/suites/{suiteId}', { params }))).toMatchObject({ revision });
  });
});
