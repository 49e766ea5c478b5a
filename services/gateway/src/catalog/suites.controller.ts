import { Body, Controller, Put, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { Catalog, PushedSuite, type Caller } from '@greenroom/contracts';
import { Flag, Suite } from '@greenroom/documents';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody } from '../http/limits.ts';

class PushOptions {
  @Flag({ optional: true, about: 'Replace even the edits that the file has not seen.' })
  force?: boolean;
}

@Controller('v1/suites')
export class SuitesController {
  constructor(private readonly bus: Bus) {}

  @Put()
  @LargeBody()
  @Access('write')
  @ApiOkResponse({ type: PushedSuite })
  pushSuite(@CurrentCaller() caller: Caller, @Body() suite: Suite, @Query() { force }: PushOptions) {
    return this.bus.ask(force ? Catalog.overwriteSuite : Catalog.pushSuite, caller, suite);
  }
}
