import { afterAll, afterEach, describe, expect, it, jest } from '@jest/globals';
import { headOf } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import { newId, runStream, type NewEvent, type Outcome, type Stream } from '@greenroom/contracts';
import { createLogger, Stopping } from '@greenroom/service-kit';
import { eventually, removeFolder, tempFolder } from '@greenroom/testing';
import { CONVERSATIONS, PROJECTOR_VERSION, READ_MODELS, RUNS, SCENARIO_RESULTS } from './collections.ts';
import { Generations, POINTER_KEY, POINTERS } from './generations/generations.ts';
import { ReadModels } from './generations/read-models.ts';
import { RebuildController } from './generations/rebuild.controller.ts';
import { InsightsProjector } from './insights/insights-projector.ts';
import { RunProjector } from './run-projector.ts';

const dataDir = tempFolder();
const backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure() {} });
const { log, documents } = backend;
afterEach(() => void jest.restoreAllMocks());
afterAll(async () => {
  await backend.close();
  await removeFolder(dataDir);
});

const cause = { actor: 'test', causation: 'test' };
const append = async (stream: Stream, ...events: [NewEvent['type'], object][]) =>
  log.append(
    stream,
    headOf(await log.last(stream)),
    events.map(([type, data]) => ({ type, data }) as NewEvent),
    cause,
  );

/** One projection process, which rebuilds only once `rebuilder` has been called. */
function startProcess() {
  const [generations, projector] = [new Generations(log, documents), new RunProjector(log)];
  const insights = new InsightsProjector(projector);
  const rebuilder = () =>
    new RebuildController(log, documents, generations, projector, insights, createLogger('silent'), new Stopping());
  return {
    generations,
    projector,
    rebuilder,
    rebuild: (tenant: string) => rebuilder().onRequest({ caller: { tenant, ...cause }, input: {} }),
    insightsOf: (tenant: string, runId: string) => generations.use(tenant, (models) => insights.of(models, runId)),
  };
}

const counts = { passed: 0, failed: 0, unresolved: 0 };

function attempt(
  runId: string,
  index: number,
  outcome: Outcome,
  number = 1,
  version = 1,
): [NewEvent['type'], object][] {
  const conversation = { index, scenarioIndex: 0, scenarioId: 's', scenarioName: 'S', style: 'calm', side: 0 };
  const attemptId = `${runId}.${index}.${number}`;
  const result = { outcome, usage: {}, unmet: outcome === 'passed' ? [] : [{ label: 'Is kind', outcome }] };
  return [
    ['AttemptScheduled', { attemptId, conversation, trigger: number > 1 ? 'request' : 'first' }],
    ['AttemptSettled', { attemptId, conversation, result, seal: { evaluation: { version } }, counts }],
  ];
}

/** A finished and projected run of one scenario, played once for each outcome. */
async function givenRun(tenant: string, runId: string, number: number, ...outcomes: Outcome[]): Promise<void> {
  const [total, versions] = [outcomes.length, [{ agent: { name: 'A', type: 'openai-chat' } }]];
  const run = { kind: 'suite', suiteId: 'suite', number, total, repetitions: total, versions, models: {}, labels: {} };
  const attempts = outcomes.flatMap((outcome, index) => attempt(runId, index, outcome));
  await append(runStream(tenant, runId), ['RunStarted', { run }], ...attempts, [
    'RunFinished',
    { outcome: 'failed', counts },
  ]);
  await startProcess().insightsOf(tenant, runId);
}

async function givenTenant(): Promise<string> {
  const tenant = newId();
  await givenRun(tenant, 'a', 1, 'passed', 'failed');
  await givenRun(tenant, 'b', 2, 'failed');
  return tenant;
}

const contentsOf = (models: ReadModels) => Promise.all(READ_MODELS.map((name) => models.list(name, { limit: 100 })));
const served = (tenant: string) => startProcess().generations.use(tenant, contentsOf);
const pointerOf = async (tenant: string) => (await documents.get(tenant, POINTERS, POINTER_KEY))?.value;
const leftIn = async (tenant: string, generation: number) =>
  (await contentsOf(new ReadModels(documents, tenant, generation))).flat();

describe('projecting a run', () => {
  it('gives its concerns, its flaky scenarios, its reliability and its place in the trend', async () => {
    const tenant = newId();
    await givenRun(tenant, 'a', 1, 'passed', 'unresolved', 'failed', 'passed');
    const { generations, insightsOf } = startProcess();
    expect(await insightsOf(tenant, 'a')).toMatchObject({
      needsAttention: [{ label: 'Is kind', failed: 1, unresolved: 1, conversations: [{ index: 1 }, { index: 2 }] }],
      flaky: [{ scenarioId: 's', index: 2 }],
      reliability: [1 / 2, 1 / 6, 0, 0].map((chance, i) => ({ k: i + 1, chance: expect.closeTo(chance) })),
    });
    expect(await generations.use(tenant, (models) => models.list(SCENARIO_RESULTS, { limit: 9 }))).toMatchObject([
      { value: { runId: 'a', accuracy: 0.5, index: 2, counts: { passed: 2, failed: 1, unresolved: 1 } } },
    ]);
  });

  it('gives the same documents an event at a time as all at once', async () => {
    const tenant = await givenTenant();
    const { generations, projector, rebuild, insightsOf } = startProcess();
    const retry: ReturnType<typeof attempt> = [
      ['RunReopened', { rework: { kind: 'retry', indexes: [1] } }],
      ...attempt('a', 1, 'passed', 2),
      ['RunFinished', { outcome: 'passed', counts }],
    ];
    for (const event of retry) {
      await append(runStream(tenant, 'a'), event);
      await generations.use(tenant, (models) => projector.catchUp(models, 'a'));
    }
    expect((await insightsOf(tenant, 'a')).needsAttention).toEqual([]);
    const stepwise = await served(tenant);
    expect(await rebuild(tenant)).toEqual({ runs: 2, failed: [] });
    expect(await served(tenant)).toEqual(stepwise);
  });
});

describe('a rebuild', () => {
  it.each([undefined, PROJECTOR_VERSION + 1])('starts by itself for documents of projector %s', async (projector) => {
    const tenant = await givenTenant();
    const before = await served(tenant);
    await documents.remove(tenant, POINTERS, { key: POINTER_KEY });
    const value = { current: { number: 0, projector } };
    if (projector) await documents.put(tenant, POINTERS, { key: POINTER_KEY, version: 1, value });

    const { generations, rebuilder } = startProcess();
    rebuilder();
    expect(await generations.use(tenant, contentsOf)).toEqual(before);
    await eventually(async () => expect(await leftIn(tenant, 0)).toEqual([]));
    expect(await pointerOf(tenant)).toEqual({ current: { number: 1, projector: PROJECTOR_VERSION } });
    expect(await served(tenant)).toEqual(before);
  });

  it.each(['before', 'after'])('is finished by another process when it dies %s the switch', async (when) => {
    const tenant = await givenTenant();
    const [before, dying, survivor] = [await served(tenant), startProcess(), startProcess()];
    const step =
      when === 'before'
        ? jest.spyOn(dying.generations, 'switchTo')
        : jest.spyOn(ReadModels.prototype, 'dropEarlierGenerations');
    step.mockRejectedValue(new Error('Died'));
    await expect(dying.rebuild(tenant)).rejects.toThrow('Died');
    expect(await leftIn(tenant, 0)).not.toEqual([]);
    jest.restoreAllMocks();

    survivor.rebuilder();
    expect(await survivor.generations.use(tenant, contentsOf)).toEqual(before);
    await eventually(async () => expect(await leftIn(tenant, 0)).toEqual([]));
    expect(await served(tenant)).toEqual(before);
  });

  it('has a slow reader read again, and remove what it wrote to the dropped generation', async () => {
    const tenant = await givenTenant();
    const { generations, projector } = startProcess();
    const conversations = await generations.use(tenant, async (models) => {
      if (models.generation === 0) await startProcess().rebuild(tenant);
      await projector.catchUp(models, 'b');
      return models.list(CONVERSATIONS, { limit: 9 });
    });
    expect(conversations).toHaveLength(3);
    expect(await leftIn(tenant, 0)).toEqual([]);
  });

  it('keeps a run that cannot be folded, and the trend of one that is being retried', async () => {
    const tenant = await givenTenant();
    const { generations, projector, rebuild } = startProcess();
    await append(runStream(tenant, 'b'), ['RunReopened', { rework: { kind: 'retry', indexes: [0] } }]);
    await generations.use(tenant, (models) => projector.catchUp(models, 'b'));
    const kept = () =>
      generations.use(tenant, (models) =>
        Promise.all([RUNS, CONVERSATIONS, SCENARIO_RESULTS].map((name: string) => models.list(name, { limit: 9 }))),
      );
    const before = await kept();
    jest.spyOn(projector, 'catchUp').mockRejectedValueOnce(new Error('Unreadable'));
    expect(await rebuild(tenant)).toEqual({ runs: 1, failed: ['a'] });
    expect(await kept()).toEqual(before);
  });

  it('does not bring back a run that is erased while it is folded', async () => {
    const tenant = await givenTenant();
    const { projector, rebuild } = startProcess();
    const catchUp = projector.catchUp.bind(projector);
    jest.spyOn(projector, 'catchUp').mockImplementationOnce(async (models, runId) => {
      const run = await catchUp(models, runId);
      await log.erase(tenant, `run/${runId}`);
      return run;
    });
    expect(await rebuild(tenant)).toEqual({ runs: 1, failed: [] });
    expect(JSON.stringify(await served(tenant))).not.toMatch(/"a["./]/);
  });
});
