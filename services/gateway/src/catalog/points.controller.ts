import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import {
  ComparisonPoint,
  ComparisonPointPage,
  NewPoint,
  PageQuery,
  PlanDifference,
  Points,
  type Caller,
} from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';

@Controller('v1/suites/:suiteId/points')
export class PointsController {
  constructor(private readonly bus: Bus) {}

  @Post()
  @Access('write')
  @ApiCreatedResponse({ type: ComparisonPoint })
  savePoint(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: NewPoint) {
    return this.bus.ask(Points.save, caller, { ...body, suiteId });
  }

  @Get()
  @Access('read')
  @ApiOkResponse({ type: ComparisonPointPage })
  listPoints(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Query() query: PageQuery) {
    return this.bus.ask(Points.list, caller, { ...query, suiteId });
  }

  @Get(':pointId')
  @Access('read')
  @ApiOkResponse({ type: ComparisonPoint })
  getPoint(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Param('pointId') pointId: string) {
    return this.bus.ask(Points.get, caller, { suiteId, pointId });
  }

  @Get(':pointId/difference')
  @Access('read')
  @ApiOkResponse({ type: PlanDifference })
  getPlanDifference(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('pointId') pointId: string,
  ) {
    return this.bus.ask(Points.difference, caller, { suiteId, pointId });
  }
}
