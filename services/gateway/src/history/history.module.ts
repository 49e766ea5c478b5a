import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { TenantsModule } from '../tenants/tenants.module.ts';
import { ExportsController } from './exports.controller.ts';
import { ForksController } from './forks.controller.ts';
import { ReadOnlyGuard } from './read-only.guard.ts';
import { RebuildController } from './rebuild.controller.ts';
import { ReplayController } from './replay.controller.ts';

@Module({
  imports: [TenantsModule],
  controllers: [ExportsController, ForksController, RebuildController, ReplayController],
  providers: [{ provide: APP_GUARD, useClass: ReadOnlyGuard }],
})
export class HistoryModule {}
