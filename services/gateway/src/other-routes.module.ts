import { Module } from '@nestjs/common';
import { CatalogModule } from './catalog/catalog.module.ts';
import { HistoryModule } from './history/history.module.ts';
import { JudgingModule } from './judging/judging.module.ts';
import { OperationsModule } from './operations/operations.module.ts';
import { SecretsController } from './secrets/secrets.controller.ts';
import { WebhooksModule } from './webhooks/webhooks.module.ts';

/** The routes that a local `greenroom run` has no use for. Leaving them out shortens its start. */
@Module({
  imports: [CatalogModule, HistoryModule, JudgingModule, OperationsModule, WebhooksModule],
  controllers: [SecretsController],
})
export class OtherRoutesModule {}
