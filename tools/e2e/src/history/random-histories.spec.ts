import { afterAll, beforeAll, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { exportRun, Signer, verifyExport } from '@greenroom/audit';
import { OPERATOR_TENANT as TENANT } from '@greenroom/contracts';
import { Generations, READ_MODELS } from '@greenroom/results-projection';
import { body, items } from '@greenroom/sdk';
import { useStandIn } from '@greenroom/testing';
import { startInProcess, type InProcess } from './in-process.ts';
import { behaveAtRandom, EVERYTHING, histories, play, seeded } from './random-history.ts';

const SEED = 20_270_102;
const TIMEOUT_MS = 600_000;
const standIn = useStandIn();
const random = await seeded(SEED);
let greenroom: InProcess;

beforeAll(async () => void (greenroom = await startInProcess(random)));
afterAll(() => greenroom.close());

const calls = () => Object.values(standIn.requests).map((requests) => requests.length);

const readModels = () =>
  new Generations(greenroom.backend.log, greenroom.backend.documents).use(TENANT, (models) =>
    Promise.all(READ_MODELS.map((collection) => models.list(collection, { limit: 10_000 }))),
  );

const report = (runId: string, at?: number) =>
  body(greenroom.client.GET('/v1/runs/{runId}/report', { params: { path: { runId }, query: { at } } }));

/** The bodies of the run's requests that got an answer. One that a cancel cut off may never have arrived. */
async function answeredBodies(runId: string): Promise<string[]> {
  const bodies: string[] = [];
  for (const { id: attemptId } of (await report(runId)).conversations.flatMap(({ attempts }) => attempts)) {
    const requests = items((cursor) =>
      greenroom.client.GET('/v1/attempts/{attemptId}/model-requests', {
        params: { path: { attemptId }, query: { cursor } },
      }),
    );
    for await (const request of requests) if (request.status) bodies.push(request.body!);
  }
  return bodies;
}

/** No request is recorded that was not sent, or more often than it was sent. */
async function expectRequestsToBeTrue(runIds: string[], callsBefore: number[]): Promise<void> {
  const received = Object.values(standIn.requests).flatMap((requests, role) =>
    requests.slice(callsBefore[role]).map(({ text }) => text),
  );
  for (const recorded of (await Array.fromAsync(runIds, answeredBodies)).flat()) {
    expect(received).toContain(recorded);
    received.splice(received.indexOf(recorded), 1);
  }
}

async function expectReplayToAgree(runId: string): Promise<void> {
  const { client, backend, secrets } = greenroom;
  const live = await report(runId);
  expect(live.status).toBe('finished');
  expect(await report(runId, live.version)).toEqual(live);
  for (const at of [1 + Math.floor(random() * live.version), live.version]) {
    const replayed = await body(client.GET('/v1/runs/{runId}/replay', { params: { path: { runId }, query: { at } } }));
    expect(replayed).toMatchObject({ differences: [], run: { version: at } });
  }
  for (const attempt of live.conversations.flatMap(({ attempts }) => attempts)) {
    const params = { path: { attemptId: attempt.id } };
    const replayed = await body(client.GET('/v1/attempts/{attemptId}/replay', { params }));
    expect([replayed.attempt, replayed.differences]).toEqual([attempt, []]);
  }
  const file = await exportRun(backend.log, new Signer(secrets), { tenant: TENANT, actor: 'test' }, runId);
  expect((await verifyExport(file)).run.counts).toEqual(live.counts);
}

it(
  'finds that live read models, rebuilt ones and replays agree, whatever the history',
  async () => {
    behaveAtRandom(standIn, random);
    const agrees = fc.asyncProperty(histories, async (history) => {
      const callsAtFirst = calls();
      const runIds = await play(greenroom, standIn, history);
      await expectRequestsToBeTrue(runIds, callsAtFirst);
      const [live, callsBefore] = [await readModels(), calls()];
      expect((await body(greenroom.client.POST('/v1/rebuild'))).failed).toEqual([]);
      expect(await readModels()).toEqual(live);
      for (const runId of runIds) await expectReplayToAgree(runId);
      expect(calls()).toEqual(callsBefore);
    });
    await fc.assert(agrees, { seed: SEED, numRuns: 12, examples: [[EVERYTHING]], endOnFailure: true });
  },
  TIMEOUT_MS,
);
