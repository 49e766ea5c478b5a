import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { AccessModule } from './access/access.module.ts';
import { AgentsModule } from './agents/agents.module.ts';
import { SuitesController } from './catalog/suites.controller.ts';
import { ReadOnlyGuard } from './history/read-only.guard.ts';
import { DocumentPipe } from './http/document.pipe.ts';
import { HealthController } from './http/health.controller.ts';
import { ProblemFilter } from './http/problem.filter.ts';
import { Idempotency } from './idempotency/idempotency.ts';
import { RunsModule } from './runs/runs.module.ts';

/** What every request passes through, and the routes that it takes to push a suite and run it. */
@Module({
  imports: [AccessModule, AgentsModule, RunsModule],
  controllers: [HealthController, SuitesController],
  providers: [
    Idempotency,
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_GUARD, useClass: ReadOnlyGuard },
    { provide: APP_PIPE, useClass: DocumentPipe },
  ],
})
export class GatewayModule {}
