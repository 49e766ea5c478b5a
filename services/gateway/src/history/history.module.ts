import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { ExportsController } from './exports.controller.ts';
import { ForksController } from './forks.controller.ts';
import { ReadOnlyGuard } from './read-only.guard.ts';
import { ReplayController } from './replay.controller.ts';

@Module({
  controllers: [ExportsController, ForksController, ReplayController],
  providers: [{ provide: APP_GUARD, useClass: ReadOnlyGuard }],
})
export class HistoryModule {}
