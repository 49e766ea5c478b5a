import { Body, Controller, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { OPERATOR_TENANT, PageOf, PageQuery, TenantLimits, TenantSettings, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { limitsOf, Settings } from '@greenroom/settings';
import type { TenantState } from '@greenroom/tenants';
import { Name, Nested, Text } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { Tenants } from './tenants.ts';

const MAX_ORIGINS = 20;

class NewTenant {
  @Name()
  name!: string;
}

class TenantSummary extends NewTenant {
  @Text()
  id!: string;
}

class CreatedTenant extends TenantSummary {
  @Text({ about: "The tenant's first key, with the admin role. Shown this once." })
  apiKey!: string;
}

class Tenant extends TenantSummary {
  @Nested(() => TenantSettings)
  settings!: TenantSettings;

  @Nested(() => TenantLimits, { about: 'Those in force, defaults included.' })
  limits!: TenantLimits;
}

class TenantPage extends PageOf(TenantSummary) {}

@Controller('v1')
export class TenantsController {
  constructor(
    private readonly tenants: Tenants,
    private readonly settings: Settings,
  ) {}

  @Post('tenants')
  @Access('operator')
  @ApiCreatedResponse({ type: CreatedTenant })
  createTenant(@CurrentCaller() caller: Caller, @Body() { name }: NewTenant): Promise<CreatedTenant> {
    return this.tenants.create(caller, name);
  }

  @Get('tenants')
  @Access('operator')
  @ApiOkResponse({ type: TenantPage })
  listTenants(@Query() query: PageQuery): Promise<TenantPage> {
    return this.tenants.list(query);
  }

  @Get('tenants/:tenantId')
  @Access('operator')
  @ApiOkResponse({ type: Tenant })
  async getTenant(@Param('tenantId') id: string): Promise<Tenant> {
    return this.describe(id, await this.tenants.get(id));
  }

  @Put('tenants/:tenantId/limits')
  @Access('operator')
  @ApiOkResponse({ type: Tenant })
  async limitTenant(@CurrentCaller() caller: Caller, @Param('tenantId') id: string, @Body() limits: TenantLimits) {
    if (id === OPERATOR_TENANT && (limits.concurrency ?? limits.monthlyTokens) !== undefined) {
      throw new Refusal('invalid', "The operator's own runs are bounded only by their own concurrency and budget.");
    }
    const limited = { type: 'TenantLimited', data: { limits } } as const;
    return this.describe(id, await this.tenants.change({ ...caller, tenant: id }, () => [limited]));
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
  async configureTenant(@CurrentCaller() caller: Caller, @Body() settings: TenantSettings): Promise<Tenant> {
    if ((settings.allowedOrigins?.length ?? 0) > MAX_ORIGINS) {
      throw new Refusal('invalid', `Allow at most ${MAX_ORIGINS} origins. https://*.example.com stands for many.`);
    }
    const configured = { type: 'TenantConfigured', data: { settings } } as const;
    return this.describe(caller.tenant, await this.tenants.change(caller, () => [configured]));
  }

  private describe(id: string, { name = 'Operator', settings, limits }: TenantState): Tenant {
    const inForce = limitsOf(limits, this.settings);
    const { requestsPerMinute, streams } = inForce;
    return { id, name, settings, limits: id === OPERATOR_TENANT ? { requestsPerMinute, streams } : inForce };
  }
}
