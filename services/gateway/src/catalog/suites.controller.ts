import { Body, Controller, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiBody, ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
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
import { atOrigins, Suite, World, writeOut } from '@greenroom/definitions';
import { isObject } from '@greenroom/json';
import { Flag, validated } from '@greenroom/validation';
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
  @ApiBody({
    type: Suite,
    description: 'As in a suite file, it may also hold `defaults`, listed `cases` and `x-` keys.',
  })
  @ApiOkResponse({ type: PushedSuite })
  pushSuite(@CurrentCaller() caller: Caller, @Body() body: unknown, @Query() { force, ...source }: PushOptions) {
    const written = writeOut(isObject(body) ? body : {});
    const request = force ? Catalog.overwriteSuite : Catalog.pushSuite;
    return atOrigins(written, () => this.bus.ask(request, caller, { ...validated(Suite, written.suite), source }));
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
