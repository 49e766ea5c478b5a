import { Injectable } from '@nestjs/common';
import { tombstoneOf, writeTombstone, type ErasureType } from '@greenroom/audit';
import { DocumentStore, EventLog, headOf } from '@greenroom/backend';
import {
  idOf,
  OPERATOR_TENANT,
  prefixesOfRun,
  RUNS_OF_ERASED,
  runStream,
  tenantStream,
  type Caller,
  type ErasedRun,
  type NewEvent,
  type RunTombstone,
  type Stream,
  type Tombstone,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import { ALL_RUNS, EXTERNAL_IDS, TENANT_DIRECTORY, WEBHOOK_REMINDERS } from '@greenroom/tenants';
import { noteErasure } from '@greenroom/service-kit';
import { TRACED_ATTEMPTS } from '@greenroom/traces';
import { ForkIndex } from '../fork/fork-index.ts';
import { Quotas } from '../quotas/quotas.ts';
import { RunStore } from '../run-store.ts';
import { cancel } from '../run/commands.ts';
import type { RunState } from '../run/state.ts';

type FoundFork = Pick<RunState, 'run' | 'finished'> & { id: string };

/** Erases runs and tenants. It writes the tombstone first, so that an interrupted erasure is finished later. */
@Injectable()
export class Eraser {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly secrets: Secrets,
    private readonly store: RunStore,
    private readonly quotas: Quotas,
    private readonly forks: ForkIndex,
  ) {}

  /** A fork holds copies of its original's turns, so it goes too. The run goes last, so that a crash can be repeated. */
  async eraseRun(caller: Caller, runId: string): Promise<RunTombstone & { forks?: RunTombstone[] }> {
    const { run, finished } = await this.store.load(caller.tenant, runId);
    if (!finished) throw new Refusal('run_unfinished', 'The run has not finished. Wait for it, or cancel it first.');
    const found = await this.forksOf(caller.tenant, runId);
    const busy = found.find((fork) => !fork.finished);
    if (busy)
      throw new Refusal('run_unfinished', `Its fork ${busy.id} has not finished. Wait for it, or cancel it first.`);

    const forks = [];
    for (const fork of found) forks.push(await this.eraseOne(caller, fork.id, fork.run));
    return { ...(await this.eraseOne(caller, runId, run)), ...(forks.length > 0 && { forks }) };
  }

  /** Catches a fork that began while its original was being erased. One under way is stopped, for the next call. */
  async eraseLateForks(caller: Caller, runId: string): Promise<void> {
    for (const { id, run, finished } of await this.forksOf(caller.tenant, runId)) {
      if (finished) await this.eraseOne(caller, id, run);
      else await this.store.execute(caller, id, (state) => cancel(state, caller.actor));
    }
  }

  async eraseTenant(caller: Caller, tenant: string): Promise<Tombstone> {
    if (tenant === OPERATOR_TENANT) throw new Refusal('invalid', "The operator's own tenant cannot be erased.");
    if (!(await this.documents.get(OPERATOR_TENANT, TENANT_DIRECTORY, tenant)))
      throw new Refusal('not_found', 'There is no such tenant.');
    await this.quotas.settleUp(tenant);
    const tombstone = await this.writeTombstone(caller, { type: 'TenantErased', data: { tenant } });
    await this.removeTenant(tenant);
    return tombstone;
  }

  async removeRun({ tenant, runId }: ErasedRun): Promise<void> {
    await this.secrets.forget(tenant, `run.${runId}.`);
    await Promise.all(prefixesOfRun(runId).map((prefix) => this.log.erase(tenant, prefix)));
    await this.documents.remove(tenant, RUNS_OF_ERASED, { key: runId });
    await this.forks.remove(tenant, runId);
    await this.documents.remove(tenant, TRACED_ATTEMPTS, { prefix: '', where: { runId } });
  }

  async eraseChat(caller: Caller, chat: Stream): Promise<void> {
    const subject = { kind: 'chat', chatId: idOf(chat) } as const;
    const data = { tenantId: chat.tenant, subject, removed: [chat.stream], blanked: [] };
    await this.writeTombstone(caller, { type: 'ContentErased', data });
    await this.log.erase(chat.tenant, chat.stream);
  }

  async removeTenant(tenant: string): Promise<void> {
    await this.log.erase(tenant, '');
    await this.documents.remove(OPERATOR_TENANT, TENANT_DIRECTORY, { key: tenant });
    await this.documents.remove(OPERATOR_TENANT, EXTERNAL_IDS, { prefix: '', where: { id: tenant } });
    await this.documents.remove(OPERATOR_TENANT, ALL_RUNS, { prefix: '', where: { tenantId: tenant } });
    await this.documents.erase(tenant);
    await this.documents.remove(OPERATOR_TENANT, WEBHOOK_REMINDERS, { prefix: '', where: { tenant } });
  }

  /** Each fork comes after its own forks. */
  private async forksOf(tenant: string, runId: string): Promise<FoundFork[]> {
    const found: FoundFork[] = [];
    if (this.log.erased.has(tenantStream(tenant))) return found;
    for (const id of await this.forks.forksOf(tenant, runId)) {
      const state = await this.store.find(tenant, id);
      if (state) found.push(...(await this.forksOf(tenant, id)), { id, run: state.run, finished: state.finished });
    }
    return found;
  }

  private async eraseOne(caller: Caller, runId: string, run: RunState['run']): Promise<RunTombstone> {
    const { tenant } = caller;
    // A crash may have come between the run's finish and the recording of its usage.
    await this.quotas.release(tenant, runId, true);
    const { hash: seal } = headOf(await this.log.last(runStream(tenant, runId)));
    const data = { tenant, runId, suiteId: run.suiteId, number: run.number, seal };
    const stamp = await this.writeTombstone(caller, { type: 'RunErased', data });
    await this.removeRun(data);
    return { ...stamp, ...data };
  }

  private async writeTombstone(caller: Caller, tombstone: NewEvent<ErasureType>): Promise<Tombstone> {
    const written = await writeTombstone(this.log, this.secrets, caller, tombstone);
    noteErasure(this.log, written);
    return tombstoneOf(written);
  }
}
