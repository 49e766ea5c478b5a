import { Module } from '@nestjs/common';
import { ConnectorsModule } from '@greenroom/connectors';
import { Briefs } from '@greenroom/history';
import { Attempts } from './attempts/attempts.ts';
import { RunStops } from './attempts/run-stops.ts';
import { Stages } from './conversation/stages.ts';
import { SimulatorController } from './simulator.controller.ts';

@Module({
  imports: [ConnectorsModule],
  controllers: [SimulatorController],
  providers: [Attempts, Briefs, RunStops, Stages],
})
export class SimulatorModule {}
