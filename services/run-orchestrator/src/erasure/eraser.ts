import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, headOf } from '@greenroom/backend';
import {
  OPERATOR_TENANT,
  runStream,
  TOMBSTONES,
  type Caller,
  type ErasedRun,
  type NewEvent,
  type Tombstone,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import { appendLast, type Erasure } from '@greenroom/service-kit';
import { TENANT_DIRECTORY, WEBHOOK_REMINDERS } from '@greenroom/tenants';
import { Quotas } from '../quotas/quotas.ts';
import { RunStore } from '../run-store.ts';

const STREAMS_OF_A_RUN = ['run', 'attempt', 'evaluation', 'shared-text', 'opened', 'parked'];

/** The only code that removes events. It writes the tombstone first, so that an interrupted erasure is finished later. */
@Injectable()
export class Eraser {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly secrets: Secrets,
    private readonly store: RunStore,
    private readonly quotas: Quotas,
  ) {}

  async eraseRun(caller: Caller, runId: string): Promise<Tombstone & ErasedRun> {
    const { tenant } = caller;
    const { run, finished } = await this.store.load(tenant, runId);
    if (!finished) throw new Refusal('run_unfinished', 'The run has not finished. Wait for it, or cancel it first.');
    // A crash may have come between the run's finish and the recording of its usage.
    await this.quotas.release(tenant, runId, true);
    const { hash: seal } = headOf(await this.log.last(runStream(tenant, runId)));
    const data = { tenant, runId, suiteId: run.suiteId, number: run.number, seal };
    const stamp = await this.writeTombstone(caller, { type: 'RunErased', data });
    await this.removeRun(data);
    return { ...data, ...stamp };
  }

  async eraseTenant(caller: Caller, tenant: string): Promise<Tombstone> {
    if (tenant === OPERATOR_TENANT) throw new Refusal('invalid', "The operator's own tenant cannot be erased.");
    if (!(await this.documents.get(OPERATOR_TENANT, TENANT_DIRECTORY, tenant)))
      throw new Refusal('not_found', 'There is no such tenant.');
    const stamp = await this.writeTombstone(caller, { type: 'TenantErased', data: { tenant } });
    await this.removeTenant(tenant);
    return { tenant, ...stamp };
  }

  async removeRun({ tenant, runId }: ErasedRun): Promise<void> {
    await this.secrets.forget(tenant, `run.${runId}.`);
    // Every run's id has the same length, so none begins with another.
    await Promise.all(STREAMS_OF_A_RUN.map((kind) => this.log.erase(tenant, `${kind}/${runId}`)));
  }

  async removeTenant(tenant: string): Promise<void> {
    await this.log.erase(tenant, '');
    await this.documents.remove(OPERATOR_TENANT, TENANT_DIRECTORY, { key: tenant });
    await this.documents.erase(tenant);
    await this.documents.remove(OPERATOR_TENANT, WEBHOOK_REMINDERS, { prefix: '', where: { tenant } });
  }

  private async writeTombstone(caller: Caller, tombstone: NewEvent<Erasure>) {
    const { actor, time } = await appendLast(this.log, TOMBSTONES, tombstone, caller);
    this.log.erased.add(tombstone.data);
    return { erasedBy: actor, erasedAt: time };
  }
}
