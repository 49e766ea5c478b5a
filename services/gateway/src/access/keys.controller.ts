import { Body, Controller, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { ApiKey, PageOf, type Caller } from '@greenroom/contracts';
import { Name, OneOf, Text } from '@greenroom/validation';
import { Access, CurrentCaller, CurrentPrincipal } from './access.ts';
import { Keys } from './keys.ts';
import { Principal, requireKey, requireRole } from './principal.ts';

const KEY_ROLES = ['read', 'write', 'admin', 'traces', 'operator'] as const;

class NewKey {
  @Name({ about: 'What the key is for.' })
  name!: string;

  @OneOf(KEY_ROLES)
  role!: (typeof KEY_ROLES)[number];
}

class CreatedKey extends ApiKey {
  @Text({ about: 'Shown this once.' })
  key!: string;
}

class KeyPage extends PageOf(ApiKey) {}

@Controller('v1')
export class KeysController {
  constructor(private readonly keys: Keys) {}

  @Get('keys')
  @Access('admin')
  @ApiOkResponse({ type: KeyPage })
  async listKeys(@CurrentCaller() { tenant }: Caller): Promise<KeyPage> {
    return { items: await this.keys.list(tenant) };
  }

  @Post('keys')
  @Access('admin')
  @ApiCreatedResponse({ type: CreatedKey })
  createKey(@CurrentCaller() caller: Caller, @CurrentPrincipal() principal: Principal, @Body() key: NewKey) {
    requireKey(principal);
    requireRole(principal, key.role);
    return this.keys.create(caller, key.name, key.role);
  }

  @Delete('keys/:keyId')
  @Access('admin')
  @HttpCode(204)
  @ApiNoContentResponse()
  revokeKey(@CurrentCaller() caller: Caller, @CurrentPrincipal() principal: Principal, @Param('keyId') keyId: string) {
    return this.keys.revoke(caller, principal, keyId);
  }

  @Get('tenants/:tenantId/keys')
  @Access('operator')
  @ApiOkResponse({ type: KeyPage })
  async listTenantKeys(@Param('tenantId') tenant: string): Promise<KeyPage> {
    return { items: await this.keys.list(tenant) };
  }

  @Delete('tenants/:tenantId/keys/:keyId')
  @Access('operator')
  @HttpCode(204)
  @ApiNoContentResponse()
  revokeTenantKey(
    @CurrentCaller() caller: Caller,
    @CurrentPrincipal() principal: Principal,
    @Param('tenantId') tenant: string,
    @Param('keyId') keyId: string,
  ) {
    return this.keys.revoke({ ...caller, tenant }, principal, keyId);
  }

  @Post('tenants/:tenantId/keys')
  @Access('operator')
  @ApiCreatedResponse({ type: CreatedKey })
  createTenantKey(@CurrentCaller() caller: Caller, @Param('tenantId') tenant: string, @Body() key: NewKey) {
    return this.keys.create({ ...caller, tenant }, key.name, key.role);
  }
}
