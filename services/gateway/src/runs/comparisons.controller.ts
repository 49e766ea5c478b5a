import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { Comparison, ComparisonQuery, Results, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';

@Controller('v1')
export class ComparisonsController {
  constructor(private readonly bus: Bus) {}

  @Get('runs/:runId/comparison')
  @Access('read')
  @ApiOkResponse({ type: Comparison })
  getComparison(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Query() query: ComparisonQuery) {
    return this.bus.ask(Results.comparison, caller, { ...query, runId });
  }
}
