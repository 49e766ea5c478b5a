import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { GroupPage, GroupRenaming, Grouping, Groups, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody, MIB } from '../http/limits.ts';

@Controller('v1/suites/:suiteId/groups')
export class GroupsController {
  constructor(private readonly bus: Bus) {}

  @Get()
  @Access('read')
  @ApiOkResponse({ type: GroupPage })
  listGroups(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.bus.ask(Groups.list, caller, { suiteId });
  }

  @Post('assign')
  @Access('write')
  @LargeBody(8 * MIB)
  @HttpCode(200)
  @ApiOkResponse({ type: GroupPage })
  assignGroup(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: Grouping) {
    return this.bus.ask(Groups.assign, caller, { ...body, suiteId });
  }

  @Post('rename')
  @Access('write')
  @HttpCode(200)
  @ApiOkResponse({ type: GroupPage })
  renameGroup(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: GroupRenaming) {
    return this.bus.ask(Groups.rename, caller, { ...body, suiteId });
  }
}
