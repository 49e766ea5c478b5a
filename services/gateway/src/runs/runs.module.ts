import { Module } from '@nestjs/common';
import { LiveStreams } from '../live/live-streams.ts';
import { ComparisonsController } from './comparisons.controller.ts';
import { InsightsController } from './insights.controller.ts';
import { ConversationsController } from './conversations.controller.ts';
import { ReportController } from './report.controller.ts';
import { RunEventsController } from './run-events.controller.ts';
import { RunsController } from './runs.controller.ts';

@Module({
  controllers: [
    ComparisonsController,
    ConversationsController,
    InsightsController,
    ReportController,
    RunEventsController,
    RunsController,
  ],
  providers: [LiveStreams],
})
export class RunsModule {}
