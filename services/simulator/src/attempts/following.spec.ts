import { afterAll, expect, test } from '@jest/globals';
import { headOf } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import { attemptStream, runStream, type NewEvent, type StoredEvent, type Stream } from '@greenroom/contracts';
import { RunStops } from '@greenroom/service-kit';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { awaitOtherWorker } from './other-worker.ts';

const dataDir = tempFolder();
const backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure() {} });
const { log } = backend;
afterAll(async () => {
  await backend.close();
  await removeFolder(dataDir);
});

async function append(stream: Stream, type: NewEvent['type'], data: object = {}): Promise<StoredEvent> {
  const cause = { actor: 'test', causation: 'test' };
  return (await log.append(stream, headOf(await log.last(stream)), [{ type, data } as NewEvent], cause)).events[0]!;
}

test('a stop reaches the attempts scheduled before it, in whatever order they are delivered, and no later one', async () => {
  const run = runStream('t', 'r');
  const stop = (message: string) => append(run, 'RunStopped', { stop: { reason: 'cancelled', message } });
  const before = await append(run, 'AttemptScheduled');
  await stop('first');
  const after = await append(run, 'AttemptScheduled');

  const stops = new RunStops(log);
  const second = Promise.withResolvers<string>();
  const heardBefore: string[] = [];
  await stops.during(
    after,
    ({ message }) => second.resolve(message),
    async () => {
      await stops.during(
        before,
        ({ message }) => heardBefore.push(message),
        async () => expect(heardBefore).toEqual(['first']),
      );
      await stop('second');
      expect(await second.promise).toBe('second');
    },
  );
});

test('a worker that lost an attempt acknowledges it only once it has ended', async () => {
  const attempt = attemptStream('t', 'a');
  await append(attempt, 'AttemptStarted');
  const stopping = new AbortController();
  const [stays, leaves] = [new AbortController(), stopping].map(({ signal }) => awaitOtherWorker(log, attempt, signal));
  stopping.abort(new Error('Stopping'));
  await expect(leaves).rejects.toThrow('Stopping');
  await append(attempt, 'ConversationEnded');
  await expect(stays).resolves.toBeUndefined();
});
