import { Bus, EventLog } from '@greenroom/backend';
import {
  Estimate,
  RescoreOptions,
  Results,
  RetryOptions,
  Run,
  RunOptions,
  RunPage,
  RunQuery,
  Runs,
  type Caller,
} from '@greenroom/contracts';
import { requireSuite } from '@greenroom/queries';
import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Access, CurrentCaller } from '../access/access.ts';

@Controller('v1')
export class RunsController {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
  ) {}

  @Post('suites/:suiteId/runs')
  @Access('write')
  @ApiCreatedResponse({ type: Run })
  async startRun(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() options: RunOptions) {
    const { runId } = await this.bus.ask(Runs.start, caller, { ...options, suiteId });
    return this.getRun(caller, runId);
  }

  @Post('suites/:suiteId/estimate')
  @Access('read')
  @HttpCode(200)
  @ApiOkResponse({ type: Estimate })
  estimateRun(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() options: RunOptions) {
    return this.bus.ask(Runs.estimate, caller, { ...options, suiteId });
  }

  @Get('suites/:suiteId/runs')
  @Access('read')
  @ApiOkResponse({ type: RunPage })
  async listSuiteRuns(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Query() query: RunQuery) {
    const page = await this.bus.ask(Results.runs, caller, { ...query, suiteId });
    if (!page.items.length) await requireSuite(this.log, caller.tenant, suiteId);
    return page;
  }

  @Get('runs')
  @Access('read')
  @ApiOkResponse({ type: RunPage })
  listRuns(@CurrentCaller() caller: Caller, @Query() query: RunQuery) {
    return this.bus.ask(Results.runs, caller, query);
  }

  @Get('runs/:runId')
  @Access('read')
  @ApiOkResponse({ type: Run })
  getRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string) {
    return this.bus.ask(Results.run, caller, { runId });
  }

  @Post('runs/:runId/cancel')
  @Access('write')
  @HttpCode(200)
  @ApiOkResponse({ type: Run })
  async cancelRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string) {
    await this.bus.ask(Runs.cancel, caller, { runId });
    return this.getRun(caller, runId);
  }

  @Post('runs/:runId/retry')
  @Access('write')
  @HttpCode(200)
  @ApiOkResponse({ type: Run })
  async retryRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Body() options: RetryOptions) {
    await this.bus.ask(Runs.retry, caller, { ...options, runId });
    return this.getRun(caller, runId);
  }

  @Post('runs/:runId/rescore')
  @Access('write')
  @HttpCode(200)
  @ApiOkResponse({ type: Run })
  async rescoreRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Body() options: RescoreOptions) {
    await this.bus.ask(Runs.rescore, caller, { ...options, runId });
    return this.getRun(caller, runId);
  }
}
