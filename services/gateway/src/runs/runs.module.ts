import { Module } from '@nestjs/common';
import { LiveStreams } from '../live/live-streams.ts';
import { ConversationsController } from './conversations.controller.ts';
import { ReportController } from './report.controller.ts';
import { RunEventsController } from './run-events.controller.ts';
import { RunsController } from './runs.controller.ts';

@Module({
  controllers: [ConversationsController, ReportController, RunEventsController, RunsController],
  providers: [LiveStreams],
})
export class RunsModule {}
