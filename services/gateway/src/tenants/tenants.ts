import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, listPage } from '@greenroom/backend';
import {
  newId,
  OPERATOR_TENANT,
  tenantStream,
  type Caller,
  type NewEvent,
  type PageQuery,
  type TenantEventType,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Aggregates } from '@greenroom/service-kit';
import { TENANT_DIRECTORY, TENANT_FOLD, type TenantState } from '@greenroom/tenants';
import { makeKey } from '../access/api-key.ts';

const CACHED_TENANTS = 10_000;

@Injectable()
export class Tenants {
  private readonly states: Aggregates<TenantState, TenantEventType>;

  constructor(
    log: EventLog,
    private readonly documents: DocumentStore,
  ) {
    this.states = new Aggregates(log, TENANT_FOLD, CACHED_TENANTS);
  }

  /** A tenant that does not exist has no keys, settings or webhooks. */
  async load(tenant: string): Promise<TenantState> {
    return (await this.states.load(tenantStream(tenant))).state;
  }

  async get(tenant: string): Promise<TenantState> {
    return existing(tenant, await this.load(tenant));
  }

  list(query: PageQuery) {
    return listPage(this.documents, OPERATOR_TENANT, TENANT_DIRECTORY, query);
  }

  async create(caller: Caller, name: string): Promise<{ id: string; name: string; apiKey: string }> {
    const id = newId();
    const { key, created } = makeKey(id, 'First key', 'admin');
    await this.states.execute(tenantStream(id), caller, () => [{ type: 'TenantCreated', data: { name } }, created]);
    // The id and the key are returned only after this, so a crash here cannot leave a usable tenant out of the
    // directory.
    await this.documents.put(OPERATOR_TENANT, TENANT_DIRECTORY, { key: id, version: 1, value: { id, name } });
    return { id, name, apiKey: key };
  }

  /** Appends what `decide` makes of the caller's tenant. */
  async change(caller: Caller, decide: (tenant: TenantState) => NewEvent<TenantEventType>[]): Promise<TenantState> {
    const stream = tenantStream(caller.tenant);
    return (await this.states.execute(stream, caller, (state) => decide(existing(caller.tenant, state)))).state;
  }
}

function existing(id: string, tenant: TenantState): TenantState {
  if (tenant.name === undefined && id !== OPERATOR_TENANT) throw new Refusal('not_found', 'There is no such tenant.');
  return tenant;
}
