import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { divergence } from '@greenroom/audit';
import { Bus } from '@greenroom/backend';
import { Divergence, ForkOptions, Histories, Results, Run, type Caller } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Text } from '@greenroom/validation';
import { Access, CurrentCaller, CurrentPrincipal } from '../access/access.ts';
import type { Principal } from '../access/principal.ts';
import { findAttempt } from '../runs/find-attempt.ts';

class DivergenceQuery {
  @Text({ about: "The attempt to set beside it, such as a fork's." })
  otherAttemptId!: string;
}

@Controller('v1/attempts/:attemptId')
export class ForksController {
  constructor(private readonly bus: Bus) {}

  @Post('forks')
  @Access('write')
  @ApiCreatedResponse({ type: Run })
  async forkAttempt(
    @CurrentCaller() caller: Caller,
    @CurrentPrincipal() { scope }: Principal,
    @Param('attemptId') attemptId: string,
    @Body() options: ForkOptions,
  ) {
    if (scope?.runId) throw new Refusal('forbidden', "A fork is a new run, which a run's token cannot start.");
    return this.bus.ask(Results.run, caller, await this.bus.ask(Histories.fork, caller, { ...options, attemptId }));
  }

  @Get('divergence')
  @Access('read')
  @ApiOkResponse({ type: Divergence })
  async getDivergence(
    @CurrentCaller() caller: Caller,
    @Param('attemptId') id: string,
    @Query() query: DivergenceQuery,
  ) {
    return divergence(
      await findAttempt(this.bus, caller, id),
      await findAttempt(this.bus, caller, query.otherAttemptId),
    );
  }
}
