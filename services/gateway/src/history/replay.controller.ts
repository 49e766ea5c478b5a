import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { replayAttempt, replayRun, RunRecord } from '@greenroom/audit';
import { EventLog } from '@greenroom/backend';
import { AttemptReplay, RunReplay, type Caller } from '@greenroom/contracts';
import { Whole } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';

class ReplayQuery {
  @Whole({ optional: true, min: 1, about: 'Stop after this many events. Default: all.' })
  at?: number;
}

@Controller('v1')
export class ReplayController {
  constructor(private readonly log: EventLog) {}

  @Get('runs/:runId/replay')
  @Access('read')
  @ApiOkResponse({ type: RunReplay })
  async replayRun(@CurrentCaller() { tenant }: Caller, @Param('runId') runId: string, @Query() { at }: ReplayQuery) {
    return replayRun(await RunRecord.read(this.log, tenant, runId, at));
  }

  @Get('attempts/:attemptId/replay')
  @Access('read')
  @ApiOkResponse({ type: AttemptReplay })
  replayAttempt(@CurrentCaller() { tenant }: Caller, @Param('attemptId') id: string, @Query() { at }: ReplayQuery) {
    return replayAttempt(this.log, tenant, id, at);
  }
}
