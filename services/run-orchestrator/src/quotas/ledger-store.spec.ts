import { afterAll, afterEach, expect, it, jest } from '@jest/globals';
import { openEmbedded } from '@greenroom/backend-embedded';
import { newId, OPERATOR_TENANT, usageStream, type MonthlyUsage, type RunDefinition } from '@greenroom/contracts';
import { STATEMENTS } from '@greenroom/tenants';
import { removeFolder, tempFolder } from '@greenroom/testing';
import { started, type RunState } from '../run/state.ts';
import { LedgerStore } from './ledger-store.ts';
import { updateClaim, usageOf } from './ledger.ts';

const dataDir = tempFolder();
const backend = await openEmbedded({ dataDir, subscriptions: {}, onFailure() {} });
const { log, documents } = backend;
afterEach(() => void jest.restoreAllMocks());
afterAll(async () => {
  await backend.close();
  await removeFolder(dataDir);
});

const month = '2027-01';
const tokens = (calls: number) => ({ judge: { calls, input: 10 * calls, output: 0 } });
const used = (runs: number, attempts: number): MonthlyUsage => ({ month, runs, attempts, usage: tokens(attempts) });
const fresh = started('r', { concurrency: 1, total: 5 } as RunDefinition);
const finished: RunState = { ...fresh, version: 12, attempts: 5, spend: { usage: tokens(5) }, finished: true };

/** Each call stands for another process. */
const store = () => new LedgerStore(log, documents);
const see = (tenant: string, state: RunState) =>
  store().change(tenant, (ledger) => updateClaim(ledger, state, 1, month));
const usage = async (tenant: string) => usageOf(await store().read(tenant));
const recorded = async (tenant: string) =>
  (await log.read<'UsageRecorded'>(usageStream(tenant))).map(({ data }) => data);

it('records a run once, however many processes see it finish', async () => {
  const tenant = newId();
  await see(tenant, fresh);
  await Promise.all([1, 2, 3].map(() => see(tenant, finished)));
  await see(tenant, finished);
  expect(await recorded(tenant)).toEqual([
    { source: 'run', runId: 'r', runVersion: 12, months: [used(1, 5)], lines: [] },
  ]);
  expect(await usage(tenant)).toEqual([used(1, 5)]);
});

it.each(['before', 'after'])('records a run once when the process dies %s the append', async (when) => {
  const tenant = newId();
  await see(tenant, fresh);
  const write = log.write.bind(log);
  jest.spyOn(log, 'write').mockImplementationOnce(async (events) => {
    if (when === 'after') await write(events);
    throw new Error('Died');
  });
  await expect(see(tenant, finished)).rejects.toThrow('Died');
  expect(await usage(tenant)).toEqual([used(1, 5)]);
  await see(tenant, finished);
  expect(await recorded(tenant)).toHaveLength(1);
  expect(await usage(tenant)).toEqual([used(1, 5)]);
});

it('gets its totals back from the log when the document is wrong or lost', async () => {
  const tenant = newId();
  for (const state of [fresh, finished]) await see(tenant, state);
  await store().record({ tenant, actor: 'test', causation: 'test' }, used(0, 2));
  await store().change(tenant, (ledger) => ({ ...ledger, months: [used(9, 9)] }));
  await store().rebuild(tenant);
  expect(await usage(tenant)).toEqual([used(1, 7)]);
  await documents.erase(tenant);
  expect(await usage(tenant)).toEqual([used(1, 7)]);
});

it("carries over version 0.1.0's totals once, and counts only the rest of a run that was unfinished", async () => {
  const tenant = newId();
  const claims = [{ runId: 'r', wants: 1, holds: 1, isIdle: false, counted: { attempts: 2, usage: tokens(2) } }];
  const months = [used(4, 30), { ...used(1, 1), month: '2026-12' }];
  await documents.put(tenant, 'allowance', { key: 'ledger', version: 7, value: { claims, months } });
  expect(await usage(tenant)).toEqual(months);

  await Promise.all([store().refresh(tenant), see(tenant, finished), store().refresh(tenant)]);
  expect(await recorded(tenant)).toMatchObject([{ source: 'upgrade', months }, { months: [used(0, 3)] }]);
  await documents.erase(tenant);
  expect(await usage(tenant)).toEqual([used(4, 33), months[1]]);
});

it('bills each token once, on its day, through races, a new month and a rebuild', async () => {
  const tenant = newId();
  const steps = [
    [fresh, '2027-01-31', 0],
    [{ ...fresh, version: 5 }, '2027-01-31', 2],
    [finished, '2027-02-01', 5],
  ] as const;
  for (const [state, day, calls] of steps) {
    const charge = {
      role: 'judge',
      paidBy: 'operator',
      price: { input: 1e5, output: 0 },
      tokens: tokens(calls).judge,
    } as const;
    const update = () => store().change(tenant, (ledger) => updateClaim(ledger, state, 1, day, [charge]));
    await Promise.all([update(), update()]);
  }
  await store().rebuild(tenant);
  const statements = await documents.list(OPERATOR_TENANT, STATEMENTS, { where: { tenantId: tenant }, limit: 9 });
  expect(statements.map(({ value }) => value)).toMatchObject([
    { runs: 1, lines: [{ day: '2027-01-31', calls: 2, cost: 2 }] },
    { runs: 0, lines: [{ day: '2027-02-01', calls: 3, cost: 3 }] },
  ]);
});
