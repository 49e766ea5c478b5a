import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { AttemptReplay, Histories, RunReplay, type Caller } from '@greenroom/contracts';
import { Whole } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';

class ReplayQuery {
  @Whole({ optional: true, min: 1, about: 'Stop after this many events. Default: all.' })
  at?: number;
}

@Controller('v1')
export class ReplayController {
  constructor(private readonly bus: Bus) {}

  @Get('runs/:runId/replay')
  @Access('read')
  @ApiOkResponse({ type: RunReplay })
  replayRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Query() { at }: ReplayQuery) {
    return this.bus.ask(Histories.replayRun, caller, { runId, at });
  }

  @Get('attempts/:attemptId/replay')
  @Access('read')
  @ApiOkResponse({ type: AttemptReplay })
  replayAttempt(@CurrentCaller() caller: Caller, @Param('attemptId') attemptId: string, @Query() { at }: ReplayQuery) {
    return this.bus.ask(Histories.replayAttempt, caller, { attemptId, at });
  }
}
