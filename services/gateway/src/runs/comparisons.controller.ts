import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import {
  Comparison,
  ComparisonOptions,
  ComparisonQuery,
  Estimate,
  Results,
  Run,
  Runs,
  type Caller,
} from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';

@Controller('v1')
export class ComparisonsController {
  constructor(private readonly bus: Bus) {}

  /** A comparison is a run that plays on until it has a verdict. List them with `kind=comparison`. */
  @Post('suites/:suiteId/comparisons')
  @Access('write')
  @ApiCreatedResponse({ type: Run })
  async startComparison(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Body() options: ComparisonOptions,
  ) {
    return this.bus.ask(Results.run, caller, await this.bus.ask(Runs.compare, caller, { ...options, suiteId }));
  }

  @Post('suites/:suiteId/comparisons/estimate')
  @Access('read')
  @HttpCode(200)
  @ApiOkResponse({ type: Estimate })
  estimateComparison(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Body() options: ComparisonOptions,
  ) {
    return this.bus.ask(Runs.estimateComparison, caller, { ...options, suiteId });
  }

  @Get('runs/:runId/comparison')
  @Access('read')
  @ApiOkResponse({ type: Comparison })
  getComparison(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Query() query: ComparisonQuery) {
    return this.bus.ask(Results.comparison, caller, { ...query, runId });
  }
}
