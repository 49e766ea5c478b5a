import { Body, Controller, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import {
  Catalog,
  NewSuite,
  PageQuery,
  PushedSuite,
  PushSource,
  SuiteChangePage,
  SuiteEdit,
  SuitePage,
  SuiteQuery,
  Suites,
  SuiteView,
  type Caller,
} from '@greenroom/contracts';
import { Suite, World } from '@greenroom/definitions';
import { Flag } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody } from '../http/limits.ts';

class PushOptions extends PushSource {
  @Flag({
    optional: true,
    about: 'Replace even the edits that the file has not seen, and the scenarios of another file.',
  })
  force?: boolean;
}

@Controller('v1/suites')
export class SuitesController {
  constructor(private readonly bus: Bus) {}

  @Put()
  @Access('write')
  @LargeBody()
  @ApiOkResponse({ type: PushedSuite })
  pushSuite(@CurrentCaller() caller: Caller, @Body() suite: Suite, @Query() { force, ...source }: PushOptions) {
    return this.bus.ask(force ? Catalog.overwriteSuite : Catalog.pushSuite, caller, { ...suite, source });
  }

  @Get(':suiteId/file')
  @Access('read')
  @ApiOkResponse({ type: Suite })
  pullSuite(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.bus.ask(Suites.pull, caller, { suiteId });
  }

  @Post()
  @Access('write')
  @ApiCreatedResponse({ type: SuiteView })
  createSuite(@CurrentCaller() caller: Caller, @Body() body: NewSuite) {
    return this.bus.ask(Suites.create, caller, body);
  }

  @Get()
  @Access('read')
  @ApiOkResponse({ type: SuitePage })
  listSuites(@CurrentCaller() caller: Caller, @Query() query: SuiteQuery) {
    return this.bus.ask(Suites.list, caller, query);
  }

  @Get(':suiteId')
  @Access('read')
  @ApiOkResponse({ type: SuiteView })
  getSuite(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.bus.ask(Suites.get, caller, { suiteId });
  }

  @Get(':suiteId/world')
  @Access('read')
  @ApiOkResponse({ type: World })
  getSuiteWorld(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.bus.ask(Suites.world, caller, { suiteId });
  }

  @Patch(':suiteId')
  @Access('write')
  @LargeBody()
  @ApiOkResponse({ type: SuiteView })
  editSuite(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: SuiteEdit) {
    return this.bus.ask(Suites.edit, caller, { ...body, suiteId });
  }

  @Get(':suiteId/changes')
  @Access('read')
  @ApiOkResponse({ type: SuiteChangePage })
  listSuiteChanges(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Query() query: PageQuery) {
    return this.bus.ask(Suites.changes, caller, { ...query, suiteId });
  }
}
