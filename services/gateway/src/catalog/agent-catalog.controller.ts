import { Body, Controller, Get, Param, ParseIntPipe, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import {
  AgentCatalog,
  AgentEdit,
  AgentPage,
  AgentVersion,
  AgentView,
  NewAgent,
  PageQuery,
  Publication,
  Suites,
  type Caller,
} from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody, MIB } from '../http/limits.ts';

@Controller('v1')
export class AgentCatalogController {
  constructor(private readonly bus: Bus) {}

  @Post('agents')
  @Access('write')
  @LargeBody(8 * MIB)
  @ApiCreatedResponse({ type: AgentView })
  createAgent(@CurrentCaller() caller: Caller, @Body() body: NewAgent) {
    return this.bus.ask(AgentCatalog.create, caller, body);
  }

  @Get('agents')
  @Access('read')
  @ApiOkResponse({ type: AgentPage })
  listAgents(@CurrentCaller() caller: Caller, @Query() query: PageQuery) {
    return this.bus.ask(AgentCatalog.list, caller, query);
  }

  @Get('agents/:agentId')
  @Access('read')
  @ApiOkResponse({ type: AgentView })
  getAgent(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string) {
    return this.bus.ask(AgentCatalog.get, caller, { agentId });
  }

  @Put('agents/:agentId')
  @Access('write')
  @LargeBody(8 * MIB)
  @ApiOkResponse({ type: AgentView })
  editAgent(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string, @Body() body: AgentEdit) {
    return this.bus.ask(AgentCatalog.edit, caller, { ...body, agentId });
  }

  @Post('agents/:agentId/versions')
  @Access('write')
  @ApiCreatedResponse({ type: AgentView })
  publishAgent(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string, @Body() body: Publication) {
    return this.bus.ask(AgentCatalog.publish, caller, { ...body, agentId });
  }

  @Get('agents/:agentId/versions/:number')
  @Access('read')
  @ApiOkResponse({ type: AgentVersion })
  getAgentVersion(
    @CurrentCaller() caller: Caller,
    @Param('agentId') agentId: string,
    @Param('number', ParseIntPipe) number: number,
  ) {
    return this.bus.ask(AgentCatalog.version, caller, { agentId, number });
  }

  @Get('suites/:suiteId/agent')
  @Access('read')
  @ApiOkResponse({ type: AgentView })
  async getSuiteAgent(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    const { agentId } = await this.bus.ask(Suites.get, caller, { suiteId });
    return this.getAgent(caller, agentId);
  }
}
