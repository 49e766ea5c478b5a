import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { body, greenroom as sdk, runEvents, type Greenroom, type Schemas } from '@greenroom/sdk';
import {
  eventually,
  FIXTURE_KEYS,
  FIXTURE_MASTER_KEY,
  KEPT_FIXTURES,
  LOOPBACK_ALLOWED,
  MODES,
  restoreMongodb,
  startKeptStandIn,
  useInstallation,
  type KeptTenant,
  type StandIn,
} from '@greenroom/testing';
import { stored } from '../stored.ts';

let standIn: StandIn;
beforeAll(async () => void (standIn = await startKeptStandIn()));
afterAll(() => standIn.close());

/** The key and the customer's message of each request that the agent has had since this was last called. */
const agentWasSent = () =>
  standIn.requests.agent
    .splice(0)
    .map(({ headers, last }) => `${headers.authorization}: ${last.content}`)
    .sort();
const sent = (key: string, ...messages: string[]) => messages.map((message) => `Bearer ${key}: ${message}`);
const FIRST = sent(FIXTURE_KEYS.firstAgent, 'A refund.', 'It is late.');
const LATEST = sent(FIXTURE_KEYS.secondAgent, 'A full refund.', 'Another size.', 'It is lost.');

const cases = readdirSync(KEPT_FIXTURES).flatMap((version) => MODES.map((mode) => [version, mode] as const));

describe.each(cases)('a tenant that version %s stored, %s', (version, mode) => {
  const greenroom = useInstallation(mode, { env: { GREENROOM_MASTER_KEY: FIXTURE_MASTER_KEY, ...LOOPBACK_ALLOWED } });
  const kept = (name: string) => resolve(KEPT_FIXTURES, version, mode, name);
  const tenant = JSON.parse(readFileSync(kept('tenant.json'), 'utf8')) as KeptTenant;
  const params = { path: { suiteId: tenant.suiteId } };
  const oldRun = { path: { runId: tenant.firstRunId } };
  let url: string;
  let client: Greenroom;

  beforeAll(async () => {
    if (mode === 'embedded') cpSync(kept('greenroom.db'), greenroom.path('.greenroom/greenroom.db'));
    else {
      const services = greenroom.cluster.processes.map(({ process }) => process);
      await Promise.all(services.map((service) => service.kill()));
      await restoreMongodb(greenroom.cluster.servers.mongodbUrl, kept('mongodb.jsonl'));
      await Promise.all(services.map((service) => service.start()));
    }
    ({ url } = await greenroom.serve());
    client = sdk({ url, key: tenant.apiKey });
  });

  const get = (path: string) => fetch(url + path, { headers: { authorization: `Bearer ${tenant.apiKey}` } });

  async function expectPass(runId: string) {
    await Array.fromAsync(runEvents(client, runId));
    const run = await body(client.GET('/v1/runs/{runId}', { params: { path: { runId } } }));
    expect(run).toMatchObject({ status: 'finished', counts: { passed: run.total } });
    return runId;
  }

  const run = async (options: Schemas['RunOptions'] = {}) =>
    expectPass((await body(client.POST('/v1/suites/{suiteId}/runs', { params, body: options }))).id);

  async function expectSoundExport(runId: string) {
    const file = greenroom.write(`${runId}.jsonl`, await (await get(`/v1/runs/${runId}/export`)).text());
    expect(await greenroom.cli('verify', file)).toMatchObject({ code: 0 });
  }

  it('gets the answers that it got then, before and after a rebuild', async () => {
    const answers = async () => {
      const paths = Object.keys(tenant.answers);
      return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await (await get(path)).json()])));
    };
    expect(await answers()).toMatchObject(tenant.answers);
    await client.POST('/v1/rebuild');
    expect(await answers()).toMatchObject(tenant.answers);
  });

  it('keeps its usage, which can be rebuilt from the log', async () => {
    const usage = async () => (await body(client.GET('/v1/usage'))).items;
    const expected = [
      { month: '2027-01', runs: 1, attempts: 2, usage: { agent: { calls: 2, input: 35, output: 20 } } },
    ];
    expect(await usage()).toMatchObject(expected);
    await client.POST('/v1/rebuild');
    expect(await usage()).toMatchObject(expected);
  });

  it('runs each revision of its suite with the scenarios and the secrets of that revision', async () => {
    await expectSoundExport(await run());
    expect(agentWasSent()).toEqual(LATEST);
    await run({ revision: tenant.firstRevision });
    expect(agentWasSent()).toEqual(FIRST);
  });

  it('compares its draft with its saved point', async () => {
    const options = { pointId: '1', repetitions: 1 };
    await expectPass((await body(client.POST('/v1/suites/{suiteId}/comparisons', { params, body: options }))).id);
    expect(agentWasSent()).toEqual([...FIRST, ...sent(FIXTURE_KEYS.secondAgent, 'A refund.', 'It is late.')]);
  });

  it('forks, retries and exports its run', async () => {
    const attempt = { path: { attemptId: `${tenant.firstRunId}.0.1` } };
    await expectPass((await body(client.POST('/v1/attempts/{attemptId}/forks', { params: attempt, body: {} }))).id);
    await client.POST('/v1/runs/{runId}/retry', { params: oldRun, body: { conversations: [1] } });
    await expectPass(tenant.firstRunId);
    expect(agentWasSent()).toEqual(FIRST);
    await expectSoundExport(tenant.firstRunId);
  });

  it('takes its own file back unchanged, and runs an edit of it', async () => {
    const file = await body(client.GET('/v1/suites/{suiteId}/file', { params }));
    expect(await body(client.PUT('/v1/suites', { body: file }))).toMatchObject({ changed: false });
    const scenarios = file.scenarios.map((one) => (one.id === 'lost' ? { ...one, script: ['It is gone.'] } : one));
    await client.PUT('/v1/suites', { body: { ...file, scenarios } });
    await expectSoundExport(await run());
    expect(agentWasSent()).toEqual(LATEST.map((line) => line.replace('lost', 'gone')));
  });

  it("restores an archived scenario, and rescores its run by today's criteria", async () => {
    const { revision } = await body(client.GET('/v1/suites/{suiteId}', { params }));
    await client.POST('/v1/suites/{suiteId}/scenarios/{scenarioId}/restore', {
      params: { path: { ...params.path, scenarioId: 'late' } },
      body: { revision },
    });
    await client.POST('/v1/runs/{runId}/rescore', { params: oldRun, body: { currentCriteria: true } });
    await expectSoundExport(await expectPass(tenant.firstRunId));
  });

  it('erases a scenario from every revision, plan and point, then all the rest, and passes each audit', async () => {
    const operator = (await greenroom.serve()).client;
    let checkpoint: Schemas['Checkpoint'] | undefined;
    const expectSound = async () => {
      const report = await body(operator.POST('/v1/audits', { body: { checkpoint } }));
      expect(report).toMatchObject({ outcome: 'passed', findings: [], notes: [] });
      checkpoint ??= report.checkpoint;
    };
    const expectGone = async (runs: string[], text: string) => {
      await expectSound();
      for (const runId of runs.toReversed()) await client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } });
      await eventually(async () =>
        expect((await stored(greenroom)).filter((one) => one.includes(text))).toHaveLength(0),
      );
      await expectSound();
    };
    await expectSound();

    const late = { path: { ...params.path, scenarioId: 'late' } };
    const { runs } = await body(client.DELETE('/v1/suites/{suiteId}/scenarios/{scenarioId}', { params: late }));
    expect(runs).toContain(tenant.firstRunId);
    expect((await get(`/v1/runs/${tenant.firstRunId}/report`)).status).toBe(200);
    await expectSoundExport(tenant.firstRunId);
    await expectGone(runs, 'It is late.');

    agentWasSent();
    await expectSoundExport(await run({ revision: tenant.firstRevision }));
    expect(agentWasSent()).toEqual([FIRST[0]]);
    const options = { pointId: '1', repetitions: 1 };
    await expectPass((await body(client.POST('/v1/suites/{suiteId}/comparisons', { params, body: options }))).id);
    expect(agentWasSent()).toEqual([FIRST[0], ...sent(FIXTURE_KEYS.secondAgent, 'A refund.')]);

    const erased = await body(client.DELETE('/v1/suites/{suiteId}', { params }));
    await client.DELETE('/v1/agents/{agentId}', { params: { path: { agentId: `${tenant.suiteId}-agent` } } });
    await expectGone(erased.runs, 'refund.');
  });
});
