import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { AttemptReplay, Histories, RunReplay, type Caller } from '@greenroom/contracts';
import { Flag, Whole } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';

class ReplayQuery {
  @Whole({ optional: true, min: 1, about: 'Stop after this many events. Default: all.' })
  at?: number;
}

class AttemptReplayQuery extends ReplayQuery {
  @Flag({ optional: true, about: "Also give the world's whole state at that moment." })
  state?: boolean;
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
  replayAttempt(
    @CurrentCaller() caller: Caller,
    @Param('attemptId') attemptId: string,
    @Query() query: AttemptReplayQuery,
  ) {
    return this.bus.ask(Histories.replayAttempt, caller, { ...query, attemptId });
  }
}
