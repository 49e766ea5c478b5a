import { Module } from '@nestjs/common';
import { PlaygroundController } from './playground.controller.ts';
import { ToolEndpointController } from './tool-endpoint.controller.ts';
import { ToolRelay } from './tool-relay.ts';

@Module({ controllers: [PlaygroundController, ToolEndpointController], providers: [ToolRelay], exports: [ToolRelay] })
export class AgentsModule {}
