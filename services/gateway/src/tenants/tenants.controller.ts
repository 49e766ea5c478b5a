import { Body, Controller, Get, Param, Patch, Post, Put, Query, Req } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Bus } from '@greenroom/backend';
import {
  LIMITS,
  newId,
  OPERATOR_TENANT,
  PageOf,
  PageQuery,
  Runs,
  TenantLimits,
  TenantSettings,
  type Caller,
  type NewEvent,
  type TenantEventType,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { limitsOf, Settings } from '@greenroom/settings';
import type { TenantState } from '@greenroom/tenants';
import { Flag, Name, Nested, OneOf, Text } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { ExternalIds } from './external-ids.ts';
import { Tenants, type FoundTenant } from './tenants.ts';

const MAX_ORIGINS = 20;

class NewTenant {
  @Name()
  name!: string;
}

class TenantChanges {
  @Name({ optional: true })
  name?: string;

  @Text({ optional: true, about: 'For a tenant that has none. It cannot be changed later.' })
  externalId?: string;

  @Flag({ optional: true, about: 'Refuses its keys and tokens, cancels its runs and holds back its webhooks.' })
  suspended?: boolean;
}

/** A limit that is left out stays as it is. */
class LimitChanges extends TenantLimits {
  @OneOf(LIMITS, { optional: true, list: true, about: "Limits that go back to the installation's default." })
  reset?: (keyof TenantLimits)[];
}

class TenantSummary extends NewTenant {
  @Text()
  id!: string;

  @Text({ optional: true, about: "The platform's own id for it." })
  externalId?: string;

  @Flag()
  suspended!: boolean;
}

class CreatedTenant extends TenantSummary {
  @Text({ about: "The tenant's first key, with the admin role. Shown this once." })
  apiKey!: string;
}

class EnsuredTenant extends TenantSummary {
  @Text({
    optional: true,
    about: "The tenant's first key, with the admin role. Only the request that made it gets it.",
  })
  apiKey?: string;
}

class Tenant extends TenantSummary {
  @Nested(() => TenantSettings)
  settings!: TenantSettings;

  @Nested(() => TenantLimits, { about: 'Those in force, defaults included.' })
  limits!: TenantLimits;
}

class TenantPage extends PageOf(TenantSummary) {}

function summaryOf({ id, state, apiKey }: FoundTenant): EnsuredTenant {
  const { name = 'Operator', externalId, suspended = false } = state;
  return { id, name, externalId, suspended, apiKey };
}

function decideChanges(tenant: TenantState, { name, suspended }: TenantChanges): NewEvent<TenantEventType>[] {
  const events: NewEvent<TenantEventType>[] = [];
  if (name !== undefined && name !== tenant.name) events.push({ type: 'TenantRenamed', data: { name } });
  if (suspended !== undefined && suspended !== Boolean(tenant.suspended))
    events.push({ type: suspended ? 'TenantSuspended' : 'TenantResumed', data: {} });
  return events;
}

@Controller('v1')
export class TenantsController {
  constructor(
    private readonly tenants: Tenants,
    private readonly externalIds: ExternalIds,
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  @Post('tenants')
  @Access('operator')
  @ApiCreatedResponse({ type: CreatedTenant })
  async createTenant(@CurrentCaller() caller: Caller, @Body() { name }: NewTenant) {
    return summaryOf(await this.tenants.create(caller, newId(), name));
  }

  /** Makes the tenant or finds it. One that exists keeps its name. */
  @Put('tenants/by-external-id/:externalId')
  @Access('operator')
  @ApiOkResponse({ type: EnsuredTenant })
  async ensureTenant(
    @CurrentCaller() caller: Caller,
    @Param('externalId') externalId: string,
    @Body() { name }: NewTenant,
  ): Promise<EnsuredTenant> {
    return summaryOf(await this.externalIds.findOrCreate(caller, externalId, name));
  }

  @Get('tenants/by-external-id/:externalId')
  @Access('operator')
  @ApiOkResponse({ type: Tenant })
  async findTenant(@Param('externalId') externalId: string): Promise<Tenant> {
    const { id, state } = await this.externalIds.find(externalId);
    return this.describe(id, state);
  }

  @Get('tenants')
  @Access('operator')
  @ApiOkResponse({ type: TenantPage })
  async listTenants(@Query() query: PageQuery): Promise<TenantPage> {
    const { items, next } = await this.tenants.list(query);
    return { items: items.map(summaryOf), next };
  }

  @Get('tenants/:tenantId')
  @Access('operator')
  @ApiOkResponse({ type: Tenant })
  async getTenant(@Param('tenantId') id: string): Promise<Tenant> {
    return this.describe(id, await this.tenants.get(id));
  }

  @Patch('tenants/:tenantId')
  @Access('operator')
  @ApiOkResponse({ type: Tenant })
  async changeTenant(@CurrentCaller() operator: Caller, @Param('tenantId') id: string, @Body() changes: TenantChanges) {
    if (id === OPERATOR_TENANT)
      throw new Refusal('invalid', "The operator's own tenant has no name or external id, and cannot be suspended.");
    const caller = { ...operator, tenant: id };
    if (changes.externalId !== undefined) await this.externalIds.assign(caller, changes.externalId);
    return this.describe(id, await this.tenants.change(caller, (tenant) => decideChanges(tenant, changes)));
  }

  @Put('tenants/:tenantId/limits')
  @Access('operator')
  @ApiOkResponse({ type: Tenant })
  async limitTenant(
    @CurrentCaller() caller: Caller,
    @Param('tenantId') id: string,
    @Body() { reset = [], ...given }: LimitChanges,
  ) {
    if (id === OPERATOR_TENANT && (given.concurrency ?? given.monthlyTokens ?? given.monthlyUsd) !== undefined) {
      throw new Refusal('invalid', "The operator's own runs are bounded only by their own concurrency and budget.");
    }
    if (given.monthlyUsd !== undefined) await this.bus.ask(Runs.checkPriced, caller, {});
    const tenant = await this.tenants.change({ ...caller, tenant: id }, ({ limits }) => {
      const kept = { ...limits };
      for (const name of reset) delete kept[name];
      return [{ type: 'TenantLimited', data: { limits: { ...kept, ...given } } }];
    });
    return this.describe(id, tenant);
  }

  @Get('tenant')
  @Access('read')
  @ApiOkResponse({ type: Tenant })
  getOwnTenant(@CurrentCaller() { tenant }: Caller): Promise<Tenant> {
    return this.getTenant(tenant);
  }

  @Patch('tenant')
  @Access('admin')
  @ApiOkResponse({ type: Tenant })
  async configureTenant(
    @CurrentCaller() caller: Caller,
    @Body() settings: TenantSettings,
    @Req() { body }: FastifyRequest,
  ): Promise<Tenant> {
    if ((settings.allowedOrigins?.length ?? 0) > MAX_ORIGINS) {
      throw new Refusal('invalid', `Allow at most ${MAX_ORIGINS} origins. https://*.example.com stands for many.`);
    }
    // Validation reads a null field as one that is left out, which here would keep the period.
    const endsRetention = (body as { retentionDays?: unknown } | undefined)?.retentionDays === null || undefined;
    const configured = { type: 'TenantConfigured', data: { settings, endsRetention } } as const;
    return this.describe(caller.tenant, await this.tenants.change(caller, () => [configured]));
  }

  private describe(id: string, state: TenantState): Tenant {
    const { settings, limits } = state;
    const inForce = limitsOf(limits, this.settings);
    const { requestsPerMinute, streams } = inForce;
    return {
      ...summaryOf({ id, state }),
      settings,
      limits: id === OPERATOR_TENANT ? { requestsPerMinute, streams } : inForce,
    };
  }
}
