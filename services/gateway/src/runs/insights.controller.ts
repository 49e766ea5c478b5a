import { Bus, EventLog } from '@greenroom/backend';
import { Results, RunInsights, TrendQuery, Trends, type Caller } from '@greenroom/contracts';
import { requireSuite } from '@greenroom/queries';
import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Access, CurrentCaller } from '../access/access.ts';

@Controller('v1')
export class InsightsController {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
  ) {}

  @Get('runs/:runId/insights')
  @Access('read')
  @ApiOkResponse({ type: RunInsights })
  getInsights(@CurrentCaller() caller: Caller, @Param('runId') runId: string) {
    return this.bus.ask(Results.insights, caller, { runId });
  }

  /** A POST, since a page of scenario ids is too long for a URL. */
  @Post('suites/:suiteId/trends')
  @Access('read')
  @HttpCode(200)
  @ApiOkResponse({ type: Trends })
  async getTrends(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() query: TrendQuery) {
    await requireSuite(this.log, caller.tenant, suiteId);
    return this.bus.ask(Results.trends, caller, { ...query, suiteId });
  }
}
