import { afterEach, beforeEach, expect, it, jest } from '@jest/globals';
import { chain, EMPTY, type Backend } from '@greenroom/backend';
import { openEmbedded } from '@greenroom/backend-embedded';
import { idPrefixAt, OPERATOR_TENANT, runStream, tenantStream, type NewEvent, type Stream } from '@greenroom/contracts';
import { createLogger, Stopping } from '@greenroom/service-kit';
import { TENANT_DIRECTORY } from '@greenroom/tenants';
import { removeFolder, tempFolder } from '@greenroom/testing';
import type { Eraser } from './eraser.ts';
import type { ReplacedSecrets } from './replaced-secrets.ts';
import { Retention } from './retention.ts';

let dataDir: string;
let backend: Backend;
beforeEach(async () => {
  dataDir = tempFolder();
  backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure() {} });
});
afterEach(async () => {
  await backend.close();
  await removeFolder(dataDir);
});

const daysAgo = (days: number) => Date.now() - days * 86_400_000;

function write(stream: Stream, type: NewEvent['type'], data: object, time = Date.now()): Promise<void> {
  const stamp = { actor: 'test', causation: 'test', commit: 'c', time: new Date(time).toISOString() };
  return backend.log.write(chain(stream, EMPTY, [{ type, data } as NewEvent], stamp).events);
}

async function givenTenant(id: string): Promise<void> {
  await backend.documents.put(OPERATOR_TENANT, TENANT_DIRECTORY, { key: id, version: 1, value: { id, name: id } });
  await write(tenantStream(id), 'TenantConfigured', { settings: { retentionDays: 30 } });
}

/** A run of which only the last event matters. */
const givenRun = (tenant: string, name: string, startedDaysAgo: number, finishedDaysAgo?: number) =>
  write(
    runStream(tenant, `${idPrefixAt(daysAgo(startedDaysAgo))}-${name}`),
    finishedDaysAgo === undefined ? 'RunStarted' : 'RunFinished',
    {},
    daysAgo(finishedDaysAgo ?? startedDaysAgo),
  );

/** Erasing a run named `broken` fails. */
async function sweep() {
  const erased: string[] = [];
  const eraser = {
    async eraseRun(_: unknown, runId: string) {
      if (runId.endsWith('broken')) throw new Error('Broken');
      erased.push(runId.split('-')[1]!);
    },
  } as unknown as Eraser;
  const logger = createLogger('silent');
  const logged = jest.spyOn(logger, 'error');
  const secrets = { async sweep() {} } as unknown as ReplacedSecrets;
  await new Retention(backend.log, backend.documents, eraser, secrets, logger, new Stopping()).sweep();
  return { erased, errors: logged.mock.calls.map(([fields]) => fields) };
}

it('erases by the last finish, and reads no run that started within the period', async () => {
  await givenTenant('a');
  await Promise.all([
    givenRun('a', 'expired', 40, 31),
    givenRun('a', 'retried', 41, 2),
    givenRun('a', 'unfinished', 42),
    ...Array.from({ length: 1200 }, (_, index) => givenRun('a', `recent${index}`, 29, 29)),
  ]);
  const [reads, listings] = [jest.spyOn(backend.log, 'last'), jest.spyOn(backend.log, 'streams')];
  expect(await sweep()).toEqual({ erased: ['expired'], errors: [] });
  // One listing of the runs, and one of the chats.
  expect([reads.mock.calls.length, listings.mock.calls.length]).toEqual([3, 2]);
});

it('goes on after an error in one run or one tenant, and logs it', async () => {
  await Promise.all(['a', 'b', 'c'].map(givenTenant));
  await Promise.all([givenRun('b', 'broken', 50, 50), givenRun('b', 'next', 40, 40), givenRun('c', 'last', 40, 40)]);
  jest.spyOn(backend.log, 'streams').mockRejectedValueOnce(new Error('Unreadable'));
  expect(await sweep()).toMatchObject({ erased: ['next', 'last'], errors: [{ tenant: 'a' }, { tenant: 'b' }] });
});
