import { describe, expect, it } from '@jest/globals';
import { body, runEvents, type Greenroom } from '@greenroom/sdk';
import { eventually, freePort, MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();
const env = { GREENROOM_LEASE: '2s' };

async function startRun(client: Greenroom, repetitions: number): Promise<string> {
  const { id: suiteId } = await body(client.PUT('/v1/suites', { body: standIn.suite() }));
  const start = { params: { path: { suiteId } }, body: { repetitions } };
  return (await body(client.POST('/v1/suites/{suiteId}/runs', start))).id;
}

const countsOf = async (client: Greenroom, runId: string) =>
  (await Array.fromAsync(runEvents(client, runId))).at(-1)?.data.counts;

describe.each(MODES)('a worker that ends, %s', (mode) => {
  const greenroom = useInstallation(mode, { env });

  it.each(['SIGKILL', 'SIGTERM'] as const)('by %s mid-conversation costs only the calls in flight', async (signal) => {
    const { client } = await greenroom.serve();
    standIn.answer('agent', ({ number }) => (number <= 3 ? new Promise(() => {}) : undefined));
    const runId = await startRun(client, 3);
    await eventually(() => expect(standIn.requests.agent).toHaveLength(3));
    await greenroom.service('simulator').restart(signal);

    expect(await countsOf(client, runId)).toEqual({ passed: 3, failed: 0, unresolved: 0 });
    const { customer, agent, judge } = standIn.requests;
    expect([customer.length, agent.length, judge.length]).toEqual([6, 6 + 3, 3]);
  });
});

describe('a cluster', () => {
  const greenroom = useInstallation('cluster', { env });

  it('finishes a run whose worker died between queueing and starting', async () => {
    const { client } = await greenroom.serve();
    const simulator = greenroom.service('simulator');
    simulator.child.signal('SIGSTOP');
    const runId = await startRun(client, 3);
    for await (const { type } of runEvents(client, runId)) if (type === 'AttemptScheduled') break;
    await simulator.restart();
    expect(await countsOf(client, runId)).toEqual({ passed: 3, failed: 0, unresolved: 0 });
  });

  it('stays healthy but is not ready while NATS or MongoDB is away', async () => {
    const { url } = await greenroom.serve();
    const { nats, mongodb } = greenroom.cluster.servers;
    const port = await freePort();
    const worker = greenroom.start(['serve', '--service', 'evaluator'], {
      ...greenroom.cluster.env,
      GREENROOM_PROBE_PORT: String(port),
    });
    await worker.printed(/is running/);
    const statuses = (path: string) =>
      Promise.all([url, `http://127.0.0.1:${port}`].map(async (base) => (await fetch(base + path)).status));

    for (const server of [nats, mongodb]) {
      await server.kill();
      await eventually(async () => expect(await statuses('/readyz')).toEqual([503, 503]));
      expect(await statuses('/healthz')).toEqual([200, 200]);
      await server.start();
      await eventually(async () => expect(await statuses('/readyz')).toEqual([200, 200]));
    }
  });

  it('refuses a service with another master key', async () => {
    const env = { ...greenroom.cluster.env, GREENROOM_MASTER_KEY: 'not-the-key-of-this-cluster' };
    expect(await greenroom.start(['serve', '--service', 'evaluator'], env).exited).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('another master key'),
    });
  });
});
