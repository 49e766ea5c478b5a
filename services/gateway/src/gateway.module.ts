import { Module } from '@nestjs/common';
import { APP_FILTER, APP_PIPE } from '@nestjs/core';
import { AccessModule } from './access/access.module.ts';
import { AgentsModule } from './agents/agents.module.ts';
import { CatalogModule } from './catalog/catalog.module.ts';
import { HistoryModule } from './history/history.module.ts';
import { DocumentPipe } from './http/document.pipe.ts';
import { HealthController } from './http/health.controller.ts';
import { ProblemFilter } from './http/problem.filter.ts';
import { Idempotency } from './idempotency/idempotency.ts';
import { JudgingModule } from './judging/judging.module.ts';
import { OperationsModule } from './operations/operations.module.ts';
import { RunsModule } from './runs/runs.module.ts';
import { SecretsController } from './secrets/secrets.controller.ts';
import { WebhooksModule } from './webhooks/webhooks.module.ts';

@Module({
  imports: [AccessModule, AgentsModule, CatalogModule, HistoryModule, JudgingModule, OperationsModule, RunsModule, WebhooksModule],
  controllers: [HealthController, SecretsController],
  providers: [
    Idempotency,
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_PIPE, useClass: DocumentPipe },
  ],
})
export class GatewayModule {}
