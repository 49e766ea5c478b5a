import { describe, expect, it } from '@jest/globals';
import { attemptEvents, body, runEvents, type Schemas } from '@greenroom/sdk';
import { MODES, useInstallation, useStandIn } from '@greenroom/testing';

const standIn = useStandIn();

describe.each(MODES)('live events, %s', (mode) => {
  const greenroom = useInstallation(mode);

  async function start(options: Schemas['RunOptions'] = {}) {
    const server = await greenroom.serve();
    const { id: suiteId } = await body(server.client.PUT('/v1/suites', { body: standIn.suite() as Schemas['Suite'] }));
    const run = await body(
      server.client.POST('/v1/suites/{suiteId}/runs', { params: { path: { suiteId } }, body: options }),
    );
    const get = (lastEventId?: string) =>
      fetch(`${server.url}/v1/runs/${run.id}/events`, {
        headers: { authorization: `Bearer ${server.key}`, ...(lastEventId && { 'last-event-id': lastEventId }) },
      });
    return { ...server, run, get };
  }

  const idsIn = async (response: Response) =>
    [...(await response.text()).matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id));
  const upTo = (last: number) => Array.from({ length: last }, (_, i) => i + 1);

  it('gives every watcher each event once, and ends with results that can be read', async () => {
    const { client, run, get } = await start({ repetitions: 150 });
    const [events, ...raw] = await Promise.all([
      Array.fromAsync(runEvents(client, run.id)),
      get().then(idsIn),
      get().then(idsIn),
    ]);
    expect([events.map(({ version }) => version), ...raw]).toEqual(Array(3).fill(upTo(302)));
    expect(events.at(-1)).toMatchObject({ type: 'RunFinished', data: { outcome: 'passed' } });
    const read = await body(client.GET('/v1/runs/{runId}', { params: { path: { runId: run.id } } }));
    expect(read).toMatchObject({ status: 'finished', counts: { passed: 150 } });
  });

  it('resumes after Last-Event-ID, and refuses an id that the run never gave', async () => {
    const { get } = await start();
    expect(await get().then(idsIn)).toEqual(upTo(4));
    expect(await get('2').then(idsIn)).toEqual([3, 4]);
    expect((await Promise.all(['4', '5', 'x'].map(get))).map(({ status }) => status)).toEqual([204, 400, 400]);
  });

  it('shows a transcript while it grows', async () => {
    const seenOpening = Promise.withResolvers<undefined>();
    standIn.answer('agent', () => seenOpening.promise);
    const { client, run } = await start();
    const roles: string[] = [];
    for await (const { data } of runEvents(client, run.id)) {
      if (!data.attemptId) continue;
      for await (const { step } of attemptEvents(client, data.attemptId)) {
        if (step && roles.push(step.role)) seenOpening.resolve(undefined);
      }
      break;
    }
    expect(roles).toEqual(['customer', 'agent', 'customer', 'agent']);
  });
});
