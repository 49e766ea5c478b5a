import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { beginStream } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import {
  AgentCatalog,
  Catalog,
  Criteria,
  Groups,
  planStream,
  Points,
  pointStream,
  Scenarios,
  SUBSCRIPTIONS,
  Suites,
  type Caller,
  type NewEvent,
} from '@greenroom/contracts';
import { comparable, Suite } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { readScenarios } from '@greenroom/queries';
import { Secrets } from '@greenroom/secrets';
import { createLogger, startService } from '@greenroom/service-kit';
import { readSettings } from '@greenroom/settings';
import { loadWriter, readSuiteFile } from '@greenroom/suite-file';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { validated } from '@greenroom/validation';
import { agent, scenario } from './suite/given.fixture.ts';
import { TestCatalogModule } from './test-catalog.module.ts';

const dataDir = tempFolder();
const backend = await openEmbedded({ dataDir, subscriptions: SUBSCRIPTIONS, onFailure: console.error });
const { bus, log } = backend;
const secrets = new Secrets(backend.documents, 'a master key for tests');
const service = await startService('test-catalog', TestCatalogModule, {
  backend,
  secrets,
  settings: readSettings({}),
  logger: createLogger('silent'),
});
afterAll(async () => {
  await service.close();
  await backend.close();
  await removeFolder(dataDir);
});

let tenants = 0;
const newCaller = (): Caller => ({ tenant: `tenant-${++tenants}`, actor: 'ann', causation: 'test' });
const file = (fields: object = {}) =>
  validated(Suite, {
    name: 'Shop',
    agent: { ...agent, apiKey: 'first-key' },
    criteria: ['Is kind'],
    scenarios: [scenario('a'), scenario('b')],
    ...fields,
  });
const planOf = async ({ tenant }: Caller, planId: string) => readScenarios(log, planStream(tenant, planId), 0, 100);

it('lets each of two pushes of one suite freeze its own scenarios, agent, key and models', async () => {
  const caller = newCaller();
  const files = ['one', 'two'].map((word) =>
    file({
      agent: { ...agent, model: word, apiKey: `key-${word}` },
      models: { judge: { model: word } },
      scenarios: [scenario(word)],
    }),
  );
  const pushes = await Promise.all(files.map((suite) => bus.ask(Catalog.pushSuite, caller, suite)));
  for (const [index, word] of ['one', 'two'].entries()) {
    const { planId, version, models } = await bus.ask(Catalog.freezePlan, caller, {
      suiteId: pushes[0]!.id,
      revision: pushes[index]!.revision,
    });
    expect(await planOf(caller, planId)).toMatchObject([{ id: word }]);
    expect([version.agent.model, models.judge?.model]).toEqual([word, word]);
    expect(await secrets.reveal(caller.tenant, version.agent.apiKey!, agent.baseUrl!)).toBe(`key-${word}`);
  }
});

it('refuses to freeze an empty selection, or a check on a tool that the draft has lost', async () => {
  const caller = newCaller();
  const { id: suiteId } = await bus.ask(Catalog.pushSuite, caller, file({ criteria: [{ neverCalled: 'refund' }] }));
  await expect(bus.ask(Catalog.freezePlan, caller, { suiteId, scenarios: [] })).rejects.toThrow(
    'No scenario is selected',
  );

  const { agentId } = await bus.ask(Suites.get, caller, { suiteId });
  await bus.ask(AgentCatalog.edit, caller, {
    agentId,
    revision: 1,
    agent: { ...agent, tools: [{ name: 'pay_back' }] },
  });
  await expect(bus.ask(Catalog.freezePlan, caller, { suiteId })).rejects.toThrow('no longer fit');
});

const modelRunBy = async (caller: Caller, suiteId: string) =>
  (await bus.ask(Catalog.freezePlan, caller, { suiteId })).version.agent.model;

it('keeps apart the agents of two files that give them one name', async () => {
  const caller = newCaller();
  await bus.ask(AgentCatalog.create, caller, { agent: { ...agent, model: 'by hand' } });
  const push = (name: string) => bus.ask(Catalog.pushSuite, caller, file({ name, agent: { ...agent, model: name } }));
  const [first, second] = [await push('first'), await push('second')];
  expect([await modelRunBy(caller, first.id), await modelRunBy(caller, second.id)]).toEqual(['first', 'second']);
});

it("changes the agent that a copy shares with another suite's file only by force", async () => {
  const caller = newCaller();
  const { id: original } = await bus.ask(Catalog.pushSuite, caller, file());
  const { id: suiteId } = await bus.ask(Suites.create, caller, { name: 'Copy', copyOf: original });
  const pulled = await bus.ask(Suites.pull, caller, { suiteId });
  expect(await bus.ask(Catalog.pushSuite, caller, pulled)).toMatchObject({ changed: false });

  const edited = { ...pulled, agent: { ...pulled.agent, model: 'next' } };
  await expect(bus.ask(Catalog.pushSuite, caller, edited)).rejects.toThrow(original);
  expect(await modelRunBy(caller, original)).toBe(agent.model);
  await bus.ask(Catalog.overwriteSuite, caller, edited);
  expect(await modelRunBy(caller, original)).toBe('next');
});

it('keeps the versions of an agent that its file renames', async () => {
  const caller = newCaller();
  const { id: suiteId } = await bus.ask(Catalog.pushSuite, caller, file());
  await bus.ask(AgentCatalog.publish, caller, { agentId: (await bus.ask(Suites.get, caller, { suiteId })).agentId });
  await bus.ask(Catalog.pushSuite, caller, file({ agent: { ...agent, name: 'Renamed' } }));
  expect((await bus.ask(Catalog.freezePlan, caller, { suiteId, version: 1 })).version.agent.name).toBe(agent.name);
});

it('saves and replaces no secret for a request that it refuses', async () => {
  const caller = newCaller();
  const { id: suiteId } = await bus.ask(Catalog.pushSuite, caller, file());
  const { agentId } = await bus.ask(Suites.get, caller, { suiteId });
  const { draft } = await bus.ask(AgentCatalog.get, caller, { agentId });
  await bus.ask(AgentCatalog.create, caller, { agent });
  await bus.ask(AgentCatalog.edit, caller, { agentId, revision: 1, agent: { ...draft, model: 'edited' } });
  const held = await secrets.list(caller.tenant, {});
  await secrets.save(caller.tenant, held.items[0]!.name, agent.baseUrl!, 'rotated');

  const models = { judge: { model: 'm', apiKey: 'new-key' } };
  const keyed = { ...agent, apiKey: 'first-key' };
  for (const ask of [
    () => bus.ask(Catalog.pushSuite, caller, file({ models })),
    () => bus.ask(AgentCatalog.create, caller, { agent: keyed }),
    () => bus.ask(AgentCatalog.edit, caller, { agentId, revision: 1, agent: keyed }),
    () => bus.ask(Suites.create, caller, { name: 'Shop', agentId, models }),
    () => bus.ask(Suites.edit, caller, { suiteId, revision: 0, models }),
  ]) {
    await expect(ask()).rejects.toMatchObject({ kind: 'conflict' });
  }
  expect(await secrets.list(caller.tenant, {})).toEqual(held);
  expect(await secrets.reveal(caller.tenant, draft.apiKey!, agent.baseUrl!)).toBe('rotated');
});

const id = fc.constantFrom('a', 'b', 'c', 'a-copy');
const word = fc.constantFrom('Is kind', 'NO', '007', '${KEY}', 'two\nlines');
const kinds = [
  'add',
  'edit',
  'duplicate',
  'archive',
  'restore',
  'respond',
  'group',
  'criterion',
  'share',
  'remove',
  'agent',
  'rename',
  'push',
] as const;
const edits = fc.array(fc.record({ kind: fc.constantFrom(...kinds), scenarioId: id, word }), {
  maxLength: 15,
  size: 'max',
});
type Edit = { kind: (typeof kinds)[number]; scenarioId: string; word: string };

async function apply(caller: Caller, suiteId: string, { kind, scenarioId, word }: Edit): Promise<void> {
  const { revision, agentId } = await bus.ask(Suites.get, caller, { suiteId });
  const target = { suiteId, scenarioId, revision };
  const edited = scenario(scenarioId, { persona: word, facts: { [word]: 1.5 }, criteria: [{ id: 'own', text: word }] });
  const actions = {
    add: () => bus.ask(Scenarios.add, caller, { suiteId, scenario: edited }),
    edit: () => bus.ask(Scenarios.edit, caller, { ...target, scenario: edited }),
    duplicate: () => bus.ask(Scenarios.duplicate, caller, target),
    archive: () => bus.ask(Scenarios.archive, caller, target),
    restore: () => bus.ask(Scenarios.restore, caller, target),
    respond: () => bus.ask(Scenarios.editResponse, caller, { ...target, tool: 'refund', response: { returns: word } }),
    group: () => bus.ask(Groups.assign, caller, { suiteId, scenarios: [scenarioId], group: word }),
    criterion: () => bus.ask(Criteria.add, caller, { suiteId, criterion: { says: word, appliesTo: [scenarioId] } }),
    share: () =>
      bus.ask(Criteria.edit, caller, { ...target, criterionId: 'own', criterion: { text: word, appliesTo: 'all' } }),
    remove: () => bus.ask(Criteria.remove, caller, { suiteId, revision, criterionId: 'is-kind' }),
    agent: async () => {
      const { revision } = await bus.ask(AgentCatalog.get, caller, { agentId });
      return bus.ask(AgentCatalog.edit, caller, {
        agentId,
        revision,
        agent: { ...agent, name: word, apiKey: `key ${scenarioId}` },
      });
    },
    rename: () => bus.ask(Suites.edit, caller, { suiteId, revision, name: word }),
    push: () => bus.ask(Catalog.overwriteSuite, caller, file({ scenarios: [edited, scenario('z')] })),
  };
  await actions[kind]().catch((error: unknown) => expect(error).toBeInstanceOf(Refusal));
}

it('changes nothing by a pull and a push, after any edits', async () => {
  const { suiteText } = await loadWriter();
  const property = fc.asyncProperty(edits, async (sequence) => {
    const caller = newCaller();
    const { id: suiteId } = await bus.ask(Catalog.pushSuite, caller, file());
    for (const edit of sequence) await apply(caller, suiteId, edit);

    const pulled = await bus.ask(Suites.pull, caller, { suiteId });
    writeFileSync(join(dataDir, 'pulled.yaml'), suiteText(pulled));
    const { suite } = await readSuiteFile(join(dataDir, 'pulled.yaml'), {});
    expect(await bus.ask(Catalog.pushSuite, caller, suite)).toMatchObject({ id: suiteId, changed: false });
    expect(await bus.ask(Suites.pull, caller, { suiteId })).toEqual({ ...pulled, pulled: expect.anything() });
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

it('leaves earlier plans and points as they were, after any edits', async () => {
  const property = fc.asyncProperty(edits, async (sequence) => {
    const caller = newCaller();
    const { id: suiteId, revision, agentRevision } = await bus.ask(Catalog.pushSuite, caller, file());
    const frozen = structuredClone(await bus.ask(Catalog.freezePlan, caller, { suiteId, revision }));
    const point = structuredClone(await bus.ask(Points.save, caller, { suiteId, name: 'Before' }));
    const plan = await planOf(caller, frozen.planId);
    for (const edit of sequence) await apply(caller, suiteId, edit);

    expect(await planOf(caller, frozen.planId)).toEqual(plan);
    expect(await bus.ask(Catalog.freezePlan, caller, { suiteId, revision, agentRevision })).toEqual(frozen);
    expect(await bus.ask(Points.get, caller, { suiteId, pointId: point.id })).toEqual(point);
    expect(await secrets.reveal(caller.tenant, point.version.agent.apiKey!, agent.baseUrl!)).toBe('first-key');
  });
  await fc.assert(property, { seed: 2, numRuns: 60 });
});

it('marks the shared criteria of a point from before plans had marks, and finds no change in that', async () => {
  const caller = newCaller();
  const { id: suiteId } = await bus.ask(Catalog.pushSuite, caller, file());
  const { planId, version } = await bus.ask(Catalog.freezePlan, caller, { suiteId });
  const unmarked = (await planOf(caller, planId)).map((planned): NewEvent => ({
    type: 'ScenarioFrozen',
    data: { scenario: comparable(planned) },
  }));
  const frozen: NewEvent = { type: 'PlanFrozen', data: { suiteId, scenarioCount: 2 } };
  const plan = (await beginStream(log, planStream(caller.tenant, 'old'), [frozen, ...unmarked], caller))!;
  const point = { name: 'Old', planId: 'old', plan, scenarioCount: 2, version };
  await beginStream(log, pointStream(caller.tenant, suiteId), [{ type: 'PointSaved', data: { point } }], caller);

  expect(await bus.ask(Points.difference, caller, { suiteId, pointId: '1' })).toMatchObject({ differs: false });
  expect(await bus.ask(Points.comparison, caller, { suiteId, pointId: '1' })).toMatchObject({ planId });
});

it("leaves a point's own criterion its own when it is shared later", async () => {
  const caller = newCaller();
  const kind = { id: 'kind', text: 'Is kind' };
  const own = file({ criteria: [], scenarios: [{ ...scenario('a'), criteria: [kind] }] });
  const { id: suiteId } = await bus.ask(Catalog.pushSuite, caller, own);
  const { id: pointId, planId } = await bus.ask(Points.save, caller, { suiteId, name: 'Own' });
  // Events are stamped to the millisecond.
  await setTimeout(2);
  await bus.ask(Catalog.pushSuite, caller, file({ criteria: [kind] }));
  expect(await bus.ask(Points.comparison, caller, { suiteId, pointId })).toMatchObject({ planId });
});
