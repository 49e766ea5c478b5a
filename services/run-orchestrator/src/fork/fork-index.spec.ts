import { afterAll, expect, it, jest } from '@jest/globals';
import { EMPTY } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import { runStream, type NewEvent } from '@greenroom/contracts';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { ForkIndex } from './fork-index.ts';

const dataDir = tempFolder();
afterAll(() => removeFolder(dataDir));

it('finds the forks that an earlier release made, and reads the runs for that only once', async () => {
  const backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure() {} });
  const { log } = backend;
  await Promise.all(
    Array.from({ length: 250 }, (_, number) => {
      const fork = number % 100 === 1 ? { attemptId: '1000.0.1' } : undefined;
      const started = { type: 'RunStarted', data: { run: { fork } } } as NewEvent;
      return log.append(runStream('shop', String(1000 + number)), EMPTY, [started], {
        actor: 'test',
        causation: 'test',
      });
    }),
  );
  const index = new ForkIndex(log, backend.documents);
  const first = await index.forksOf('shop', '1000');
  const reads = jest.spyOn(log, 'firstEvents');
  await index.remove('shop', '1101');
  const second = await index.forksOf('shop', '1000');
  await backend.close();

  expect(first).toEqual(['1001', '1101', '1201']);
  expect(second).toEqual(['1001', '1201']);
  expect(reads).not.toHaveBeenCalled();
});
