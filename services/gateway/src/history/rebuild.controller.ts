import { Controller, HttpCode, Param, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { Histories, Rebuilt, Runs, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { Tenants } from '../tenants/tenants.ts';

@Controller('v1')
export class RebuildController {
  constructor(
    private readonly bus: Bus,
    private readonly tenants: Tenants,
  ) {}

  @Post('rebuild')
  @Access('admin')
  @HttpCode(200)
  @ApiOkResponse({ type: Rebuilt })
  async rebuildReadModels(@CurrentCaller() caller: Caller) {
    await this.bus.ask(Runs.rebuildUsage, caller, {});
    return this.bus.ask(Histories.rebuild, caller, {});
  }

  @Post('tenants/:tenantId/rebuild')
  @Access('operator')
  @HttpCode(200)
  @ApiOkResponse({ type: Rebuilt })
  async rebuildTenant(@CurrentCaller() caller: Caller, @Param('tenantId') tenant: string) {
    await this.tenants.get(tenant);
    return this.rebuildReadModels({ ...caller, tenant });
  }
}
