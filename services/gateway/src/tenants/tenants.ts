import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, listPage } from '@greenroom/backend';
import {
  OPERATOR_TENANT,
  tenantStream,
  type Caller,
  type NewEvent,
  type Page,
  type PageQuery,
  type TenantEventType,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Aggregates } from '@greenroom/service-kit';
import { TENANT_DIRECTORY, TENANT_FOLD, type TenantState } from '@greenroom/tenants';
import { makeKey } from '../access/api-key.ts';

const CACHED_TENANTS = 10_000;

export interface FoundTenant {
  id: string;
  state: TenantState;
  /** Its first key, if this call made it. */
  apiKey?: string;
}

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

  async list(query: PageQuery): Promise<Page<FoundTenant>> {
    const { items, next } = await listPage(this.documents, OPERATOR_TENANT, TENANT_DIRECTORY, query);
    const found = await Promise.all(items.map(async ({ id }) => ({ id, state: await this.load(id) })));
    return { items: found.filter(({ state }) => state.name !== undefined), next };
  }

  /** Makes the tenant, unless another request has. */
  async create(caller: Caller, id: string, name: string, externalId?: string): Promise<FoundTenant> {
    const { key, created } = makeKey(id, 'First key', 'admin');
    const making: NewEvent<TenantEventType>[] = [{ type: 'TenantCreated', data: { name } }, created];
    if (externalId) making.push({ type: 'TenantIdentified', data: { externalId } });
    const { state, events } = await this.states.execute(tenantStream(id), caller, (_, head) =>
      head.version ? [] : making,
    );
    // The id and the key are returned only after this, so a crash here cannot leave a usable tenant out of the
    // directory.
    await this.documents.put(OPERATOR_TENANT, TENANT_DIRECTORY, { key: id, version: 1, value: { id, name } });
    return { id, state, apiKey: events.length ? key : undefined };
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
