import { Module } from '@nestjs/common';
import { TenantsController } from './tenants.controller.ts';
import { Tenants } from './tenants.ts';
import { UsageController } from './usage.controller.ts';

@Module({ controllers: [TenantsController, UsageController], providers: [Tenants], exports: [Tenants] })
export class TenantsModule {}
