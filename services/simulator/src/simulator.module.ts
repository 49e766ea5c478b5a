import { Module } from '@nestjs/common';
import { ConnectorsModule } from '@greenroom/connectors';
import { RequestRecorders } from '@greenroom/model-requests';
import { RunReader } from '@greenroom/queries';
import { RunStops } from '@greenroom/service-kit';
import { Attempts } from './attempts/attempts.ts';
import { Simulations } from './conversation/simulations.ts';
import { Chats } from './playground/chats.ts';
import { PlaygroundController } from './playground/playground.controller.ts';
import { SimulatorController } from './simulator.controller.ts';
import { LateRequests } from './tools/late-requests.ts';
import { ToolEndpoints } from './tools/tool-endpoints.ts';
import { AttemptWorlds } from './worlds/attempt-worlds.ts';
import { Traces } from './traces/traces.ts';

@Module({
  imports: [ConnectorsModule],
  controllers: [PlaygroundController, SimulatorController],
  providers: [
    Attempts,
    AttemptWorlds,
    RunReader,
    Chats,
    LateRequests,
    RequestRecorders,
    RunStops,
    Simulations,
    ToolEndpoints,
    Traces,
  ],
})
export class SimulatorModule {}
