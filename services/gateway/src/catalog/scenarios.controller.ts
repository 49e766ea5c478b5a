import { Body, Controller, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import {
  Edit,
  NewScenario,
  ResponseEdit,
  ScenarioEdit,
  ScenarioPage,
  ScenarioQuery,
  ScenarioView,
  Scenarios,
  type Caller,
} from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody, MIB } from '../http/limits.ts';

@Controller('v1/suites/:suiteId/scenarios')
export class ScenariosController {
  constructor(private readonly bus: Bus) {}

  @Post()
  @Access('write')
  @LargeBody(8 * MIB)
  @ApiCreatedResponse({ type: ScenarioView })
  addScenario(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: NewScenario) {
    return this.bus.ask(Scenarios.add, caller, { ...body, suiteId });
  }

  @Get()
  @Access('read')
  @ApiOkResponse({ type: ScenarioPage })
  listScenarios(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Query() query: ScenarioQuery) {
    return this.bus.ask(Scenarios.list, caller, { ...query, suiteId });
  }

  @Get(':scenarioId')
  @Access('read')
  @ApiOkResponse({ type: ScenarioView })
  getScenario(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('scenarioId') scenarioId: string,
  ) {
    return this.bus.ask(Scenarios.get, caller, { suiteId, scenarioId });
  }

  @Put(':scenarioId')
  @Access('write')
  @LargeBody(8 * MIB)
  @ApiOkResponse({ type: ScenarioView })
  editScenario(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('scenarioId') scenarioId: string,
    @Body() body: ScenarioEdit,
  ) {
    return this.bus.ask(Scenarios.edit, caller, { ...body, suiteId, scenarioId });
  }

  @Put(':scenarioId/response')
  @Access('write')
  @ApiOkResponse({ type: ScenarioView })
  editToolResponse(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('scenarioId') scenarioId: string,
    @Body() body: ResponseEdit,
  ) {
    return this.bus.ask(Scenarios.editResponse, caller, { ...body, suiteId, scenarioId });
  }

  @Post(':scenarioId/duplicate')
  @Access('write')
  @ApiCreatedResponse({ type: ScenarioView })
  duplicateScenario(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('scenarioId') scenarioId: string,
  ) {
    return this.bus.ask(Scenarios.duplicate, caller, { suiteId, scenarioId });
  }

  @Post(':scenarioId/archive')
  @Access('write')
  @HttpCode(200)
  @ApiOkResponse({ type: ScenarioView })
  archiveScenario(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('scenarioId') scenarioId: string,
    @Body() body: Edit,
  ) {
    return this.bus.ask(Scenarios.archive, caller, { ...body, suiteId, scenarioId });
  }

  @Post(':scenarioId/restore')
  @Access('write')
  @HttpCode(200)
  @ApiOkResponse({ type: ScenarioView })
  restoreScenario(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('scenarioId') scenarioId: string,
    @Body() body: Edit,
  ) {
    return this.bus.ask(Scenarios.restore, caller, { ...body, suiteId, scenarioId });
  }
}
