import { afterAll, expect, it, jest } from '@jest/globals';
import * as fc from 'fast-check';
import { EMPTY } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import { FEED, newId, runStream, type NewEvent } from '@greenroom/contracts';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { Feed, type FedEvent } from './feed.ts';

const dataDir = tempFolder();
const backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure() {} });
const { log, documents } = backend;
afterAll(async () => {
  await backend.close();
  await removeFolder(dataDir);
});

async function playRun(tenant: string): Promise<FedEvent[]> {
  const events = [
    { type: 'RunStarted', data: {} },
    { type: 'RunFinished', data: { outcome: 'passed' } },
  ] as NewEvent[];
  return (await log.append(runStream(tenant, newId()), EMPTY, events, { actor: '', causation: '' }))
    .events as FedEvent[];
}

const fedOf = async (tenant: string) =>
  (await Array.fromAsync(log.pages<'FeedItemAdded'>(FEED)))
    .flat()
    .flatMap(({ data }) => (data.tenantId === tenant ? `${data.runId} ${data.type}` : []));

it('adds each event once and a start before its finish, whatever repeats, races or fails', async () => {
  const delivery = fc.record({ event: fc.nat(7), replica: fc.nat(2), restarts: fc.boolean(), waits: fc.boolean() });
  const writes = fc.array(fc.constantFrom('works', 'fails', 'fails after storing'), { maxLength: 6 });
  const write = log.write.bind(log);
  await fc.assert(
    fc.asyncProperty(fc.array(delivery, { maxLength: 20 }), writes, async (deliveries, [...fates]) => {
      const tenant = newId();
      const events = (await Promise.all([1, 2, 3, 4].map(() => playRun(tenant)))).flat();
      const faulty = jest.spyOn(log, 'write').mockImplementation(async (commit) => {
        const fate = fates.shift() ?? 'works';
        if (fate !== 'fails') await write(commit);
        if (fate !== 'works') throw new Error('The store is down.');
      });
      const replicas: Feed[] = [];
      const handling = [];
      for (const { event, replica, restarts, waits } of deliveries) {
        if (restarts || !replicas[replica]) replicas[replica] = new Feed(log, documents);
        handling.push(replicas[replica].add(events[event]!).catch(() => {}));
        if (waits) await handling.at(-1);
      }
      await Promise.all(handling);
      faulty.mockRestore();
      await Promise.all(events.toReversed().map((event) => new Feed(log, documents).add(event)));

      const byRun = Map.groupBy(await fedOf(tenant), (line) => line.split(' ')[0]);
      expect([...byRun.values()].map((lines) => lines.map((line) => line.split(' ')[1]))).toEqual(
        Array.from({ length: 4 }, () => ['run.started', 'run.finished']),
      );
    }),
    { seed: 7, numRuns: 25 },
  );
});

it('repeats nothing of a burst that takes several commits', async () => {
  const events = (await Promise.all(Array.from({ length: 130 }, () => playRun('burst')))).flat();
  for (const feed of [new Feed(log, documents), new Feed(log, documents)])
    await Promise.all(events.map((event) => feed.add(event)));
  const fed = await fedOf('burst');
  expect([fed.length, new Set(fed).size]).toEqual([260, 260]);
});
