import { Module } from '@nestjs/common';
import { AgreementController } from './agreement.controller.ts';
import { ComparisonsController } from './comparisons.controller.ts';
import { ErasureController } from './erasure.controller.ts';
import { Generations } from './generations/generations.ts';
import { RebuildController } from './generations/rebuild.controller.ts';
import { InsightsProjector } from './insights/insights-projector.ts';
import { InsightsController } from './insights/insights.controller.ts';
import { ResultsController } from './results.controller.ts';
import { RunEventsController } from './run-events.controller.ts';
import { RunProjector } from './run-projector.ts';

@Module({
  controllers: [
    AgreementController,
    ComparisonsController,
    ErasureController,
    InsightsController,
    RebuildController,
    ResultsController,
    RunEventsController,
  ],
  providers: [Generations, InsightsProjector, RunProjector],
})
export class ResultsProjectionModule {}
