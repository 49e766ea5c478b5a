import { Body, Controller, Delete, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import {
  Criteria,
  CriterionEdit,
  CriterionPage,
  CriterionQuery,
  CriterionRemoval,
  CriterionView,
  NewCriterion,
  ResponseExamplePage,
  ResponseExampleQuery,
  Scenarios,
  type Caller,
} from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody, MIB } from '../http/limits.ts';

@Controller('v1/suites/:suiteId')
export class LibraryController {
  constructor(private readonly bus: Bus) {}

  @Post('criteria')
  @Access('write')
  @LargeBody(8 * MIB)
  @ApiCreatedResponse({ type: CriterionView })
  addCriterion(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: NewCriterion) {
    return this.bus.ask(Criteria.add, caller, { ...body, suiteId });
  }

  @Get('criteria')
  @Access('read')
  @ApiOkResponse({ type: CriterionPage })
  listCriteria(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Query() query: CriterionQuery) {
    return this.bus.ask(Criteria.list, caller, { ...query, suiteId });
  }

  @Put('criteria/:criterionId')
  @Access('write')
  @LargeBody(8 * MIB)
  @ApiOkResponse({ type: CriterionView })
  editCriterion(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('criterionId') criterionId: string,
    @Body() body: CriterionEdit,
  ) {
    return this.bus.ask(Criteria.edit, caller, { ...body, suiteId, criterionId });
  }

  @Delete('criteria/:criterionId')
  @Access('write')
  @HttpCode(204)
  @ApiNoContentResponse()
  removeCriterion(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('criterionId') criterionId: string,
    @Query() query: CriterionRemoval,
  ) {
    return this.bus.ask(Criteria.remove, caller, { ...query, suiteId, criterionId });
  }

  @Get('response-examples')
  @Access('read')
  @ApiOkResponse({ type: ResponseExamplePage })
  listResponseExamples(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Query() query: ResponseExampleQuery,
  ) {
    return this.bus.ask(Scenarios.responseExamples, caller, { ...query, suiteId });
  }
}
