import { Module } from '@nestjs/common';
import { Allowance } from './allowance.ts';
import { Conductor } from './conductor.ts';
import { RunStarter } from './run-starter.ts';
import { RunStore } from './run-store.ts';
import { RunsController } from './runs.controller.ts';

@Module({ controllers: [Conductor, RunsController], providers: [Allowance, RunStarter, RunStore] })
export class RunOrchestratorModule {}
