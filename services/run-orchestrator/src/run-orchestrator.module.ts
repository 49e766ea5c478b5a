import { Module } from '@nestjs/common';
import { Tariffs } from './billing/tariffs.ts';
import { LedgerStore } from './quotas/ledger-store.ts';
import { Quotas } from './quotas/quotas.ts';
import { RunProgressController } from './run-progress.controller.ts';
import { ComparisonsController } from './comparisons.controller.ts';
import { Eraser } from './erasure/eraser.ts';
import { ErasureController } from './erasure/erasure.controller.ts';
import { ReplacedSecrets } from './erasure/replaced-secrets.ts';
import { Retention } from './erasure/retention.ts';
import { ExportsController } from './exports.controller.ts';
import { ForkIndex } from './fork/fork-index.ts';
import { ForksController } from './fork/forks.controller.ts';
import { RunStarter } from './run-starter.ts';
import { RunStore } from './run-store.ts';
import { RunsController } from './runs.controller.ts';
import { UsageController } from './quotas/usage.controller.ts';

@Module({
  controllers: [
    ExportsController,
    RunProgressController,
    ErasureController,
    ForksController,
    RunsController,
    ComparisonsController,
    UsageController,
  ],
  providers: [Eraser, ForkIndex, LedgerStore, Quotas, ReplacedSecrets, Retention, RunStarter, RunStore, Tariffs],
})
export class RunOrchestratorModule {}
