import { Module } from '@nestjs/common';
import { ResultsController } from './results.controller.ts';
import { RunEventsController } from './run-events.controller.ts';
import { RunProjector } from './run-projector.ts';

@Module({ controllers: [ResultsController, RunEventsController], providers: [RunProjector] })
export class ResultsProjectionModule {}
