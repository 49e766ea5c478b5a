import { afterEach, beforeEach, describe, expect, it, jest } from '@jest/globals';
import { beginStream, listAll, type Backend } from '@greenroom/backend';
import {
  AgentCatalog,
  agentStream,
  Catalog,
  Groups,
  newId,
  planStream,
  Preparation,
  Scenarios,
  SNAPSHOTS,
  Suites,
  suiteStream,
  type Caller,
  type NewEvent,
} from '@greenroom/contracts';
import { planScenarios, Suite } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { readScenarios } from '@greenroom/queries';
import { Secrets } from '@greenroom/secrets';
import { createLogger, startService, type RunningService } from '@greenroom/service-kit';
import { readSettings } from '@greenroom/settings';
import { TestCatalogModule } from '@greenroom/test-catalog';
import { MODES } from '@greenroom/testing';
import { validated } from '@greenroom/validation';
import { useBackends } from './backend/backends.ts';

const suiteId = 'shop';
const baseUrl = 'http://127.0.0.1/v1';
const agent = { name: 'shop', type: 'openai-chat', baseUrl, model: 'm' } as const;
const scenario = (place: number, edition = 0) => ({
  id: `s${place}`,
  name: `Scenario ${place}`,
  script: [`Words of ${place}.${edition}.`],
});

/** Each edition changes the agent and the first scenario. */
const file = (edition: number, count = 5, fields: object = {}) =>
  validated(Suite, {
    id: suiteId,
    name: 'Shop',
    agent: { ...agent, model: `m${edition}`, apiKey: `key-${edition}` },
    criteria: ['Is kind', { says: 'sorry', appliesTo: ['s1'] }],
    scenarios: Array.from({ length: count }, (_, place) => scenario(place, place ? 0 : edition)),
    ...fields,
  });

describe.each(MODES)("the catalog's storage, %s", (mode) => {
  let service: RunningService | undefined;
  afterEach(async () => {
    jest.restoreAllMocks();
    await service?.close();
    service = undefined;
  });
  const backends = useBackends(mode);
  let backend: Backend;
  let secrets: Secrets;
  let caller: Caller;

  async function restart() {
    await service?.close();
    const platform = { backend, secrets, settings: readSettings({}), logger: createLogger('silent') };
    service = await startService('test-catalog', TestCatalogModule, platform);
  }
  beforeEach(async () => {
    backend = await backends.open();
    secrets = new Secrets(backend.documents, 'a master key for tests');
    caller = { tenant: newId(), actor: 'ann', causation: 'test' };
    await restart();
  });

  const push = (suite: Suite) => backend.bus.ask(Catalog.pushSuite, caller, suite);
  const freeze = (revision?: number) => backend.bus.ask(Catalog.freezePlan, caller, { suiteId, revision });
  const played = async (revision?: number) =>
    readScenarios(backend.log, planStream(caller.tenant, (await freeze(revision)).planId), 0, 1000);
  const dropSnapshots = () => backend.documents.remove(caller.tenant, SNAPSHOTS, { prefix: '' });

  /** Everything that the tenant has stored in the log and in snapshots. */
  async function storedText(): Promise<string> {
    const streams = await Array.fromAsync(backend.log.allStreams(caller.tenant, ''));
    const events = await Promise.all(streams.map((stream) => backend.log.read(stream)));
    const snapshots = await Array.fromAsync(listAll(backend.documents, caller.tenant, SNAPSHOTS));
    return [...events.flat().map(({ line }) => line), JSON.stringify(snapshots)].join('\n');
  }

  async function eventsReadAfterRestart(request: () => Promise<unknown>): Promise<number> {
    await restart();
    const spies = [jest.spyOn(backend.log, 'read'), jest.spyOn(backend.log, 'firstEvents')];
    await request();
    const reads = await Promise.all(spies.flatMap(({ mock }) => mock.results.map(({ value }) => value)));
    jest.restoreAllMocks();
    return reads.flat().length;
  }

  it('reads few events after a restart, however many pushes there were', async () => {
    const revisions: number[] = [];
    for (let edition = 0; edition < 150; edition++) revisions.push((await push(file(edition))).revision);
    expect(await eventsReadAfterRestart(() => backend.bus.ask(Suites.list, caller, {}))).toBe(0);
    for (const revision of [revisions[75], revisions[148], undefined])
      expect(await eventsReadAfterRestart(() => freeze(revision))).toBeLessThan(75);

    await dropSnapshots();
    expect(await eventsReadAfterRestart(freeze)).toBeGreaterThan(600);
    expect(await eventsReadAfterRestart(() => freeze(revisions[75]))).toBeLessThan(75);
    expect((await freeze(revisions[75])).version.agent.model).toBe('m75');
    expect(await played(revisions[75])).toEqual(planScenarios(file(75)));
  });

  it('stores one scenario for an edit of one, and each scenario once', async () => {
    await push(file(0, 200));
    await freeze();
    await push(file(1, 200));
    await backend.bus.ask(Groups.assign, caller, { suiteId, scenarios: ['s60'], group: 'Some' });
    const expected = planScenarios(file(1, 200));
    expect(await played()).toEqual(expected.with(60, { ...expected[60]!, group: 'Some' }));
    const stored = (await storedText()).match(/Words of [\d.]+/g)!;
    expect([stored.length, new Set(stored).size]).toEqual([201, 201]);
  });

  it('answers the same from snapshots as from the log, for a suite that began with its scenarios in its stream', async () => {
    const saved = (place: number): NewEvent => ({
      type: 'ScenarioSaved',
      data: { scenario: scenario(place), pushed: true },
    });
    const description = { name: 'Shop', agentId: 'old', models: {}, archived: false, pushed: true };
    const drafted: NewEvent = { type: 'AgentDrafted', data: { agent, pushed: true } };
    const events: NewEvent[] = [{ type: 'SuiteDescribed', data: description }, ...[...Array(60).keys()].map(saved)];
    await beginStream(backend.log, agentStream(caller.tenant, 'old'), [drafted], caller);
    await beginStream(backend.log, suiteStream(caller.tenant, suiteId), events, caller);
    const revisions: number[] = [];
    for (let edition = 1; edition < 30; edition++) {
      const suite = file(edition, 60 - edition);
      await backend.bus.ask(Catalog.overwriteSuite, caller, { ...suite, scenarios: suite.scenarios.toReversed() });
      await backend.bus.ask(Groups.assign, caller, { suiteId, scenarios: ['s0', 's7'], group: `Group ${edition}` });
      revisions.push((await backend.bus.ask(Suites.get, caller, { suiteId })).revision);
    }
    const answers = async () => {
      await restart();
      return [
        await backend.bus.ask(Suites.list, caller, {}),
        await backend.bus.ask(Suites.pull, caller, { suiteId }),
        await backend.bus.ask(AgentCatalog.get, caller, { agentId: 'old' }),
        await backend.bus.ask(Scenarios.list, caller, { suiteId }),
        await backend.bus.ask(Scenarios.list, caller, { suiteId, archived: true }),
        await played(revisions[20]),
      ];
    };
    const fromSnapshots = await answers();
    await dropSnapshots();
    expect(await answers()).toEqual(fromSnapshots);

    // As if they had been made of another log.
    for (const document of await backend.documents.list<object>(caller.tenant, SNAPSHOTS, { limit: 1000 })) {
      const value = { ...document.value, head: { version: 1, hash: 'other' } };
      await backend.documents.put(caller.tenant, SNAPSHOTS, { ...document, version: document.version + 1, value });
    }
    expect(await answers()).toEqual(fromSnapshots);
  });

  function failAppendOf(type: string, error: Error) {
    const write = backend.log.write.bind(backend.log);
    jest
      .spyOn(backend.log, 'write')
      .mockImplementation((events) =>
        events.some((one) => one.type === type) ? Promise.reject(error) : write(events),
      );
  }

  const agents = async () => {
    const { items } = await backend.bus.ask(AgentCatalog.list, caller, {});
    return Promise.all(items.map(({ id: agentId }) => backend.bus.ask(AgentCatalog.get, caller, { agentId })));
  };
  const agentsAndSecrets = async () => [await agents(), await secrets.list(caller.tenant, {})];

  it("changes no agent and no secret when the log refuses the suite's commit", async () => {
    const { revision } = await push(file(0));
    const reference = (await freeze()).version.agent.apiKey!;
    await secrets.save(caller.tenant, reference.replace('secret:', ''), baseUrl, 'rotated');
    const before = await agentsAndSecrets();

    failAppendOf('DraftPinned', new Refusal('too_large', 'Too large.'));
    const sameKey = { agent: { ...agent, apiKey: 'key-0' }, models: { judge: { model: 'j', apiKey: 'new' } } };
    for (const suite of [file(1), file(1, 5, sameKey), file(1, 5, { id: 'another' })])
      await expect(push(suite)).rejects.toThrow('Too large.');
    jest.restoreAllMocks();

    expect(await agentsAndSecrets()).toEqual(before);
    expect(await secrets.reveal(caller.tenant, reference, baseUrl)).toBe('rotated');
    // This commit takes the place in which the refused ones would have pinned their drafts.
    await push(file(0, 7));
    expect(await agentsAndSecrets()).toEqual(before);
    expect(await played(revision)).toEqual(planScenarios(file(0)));
  });

  it.each([
    ['before', 'DraftPinned', 0],
    ['after', 'DraftAdopted', 1],
  ])("has all of a push or none after a crash just %s the suite's commit", async (_, failing, edition) => {
    await push(file(0));
    failAppendOf(failing, new Error('The process died.'));
    await expect(push(file(1))).rejects.toThrow();
    jest.restoreAllMocks();
    await restart();

    const { draft } = (await agents())[0]!;
    expect(draft.model).toBe(`m${edition}`);
    expect(await secrets.reveal(caller.tenant, draft.apiKey!, baseUrl)).toBe(`key-${edition}`);
    expect(await played()).toEqual(planScenarios(file(edition)));
  });

  it('keeps no key of a file that it is asked to draft scenarios for', async () => {
    const suite = file(0, 5, { models: { judge: { baseUrl, model: 'j', apiKey: 'new' } } });
    await expect(backend.bus.ask(Preparation.forFile, caller, { suite, update: 'none' })).rejects.toThrow('none');
    expect(await secrets.list(caller.tenant, {})).toMatchObject({ items: [] });
  });
});
