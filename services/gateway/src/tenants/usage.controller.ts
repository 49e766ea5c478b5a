import { Controller, Get, Param } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { MonthlyUsage, PageOf, Runs, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { Tenants } from './tenants.ts';

class UsagePage extends PageOf(MonthlyUsage) {}

@Controller('v1')
export class UsageController {
  constructor(
    private readonly bus: Bus,
    private readonly tenants: Tenants,
  ) {}

  @Get('usage')
  @Access('read')
  @ApiOkResponse({ type: UsagePage })
  async getUsage(@CurrentCaller() caller: Caller): Promise<UsagePage> {
    return { items: await this.bus.ask(Runs.usage, caller, {}) };
  }

  @Get('tenants/:tenantId/usage')
  @Access('operator')
  @ApiOkResponse({ type: UsagePage })
  async getTenantUsage(@CurrentCaller() caller: Caller, @Param('tenantId') tenant: string): Promise<UsagePage> {
    await this.tenants.get(tenant);
    return this.getUsage({ ...caller, tenant });
  }
}
