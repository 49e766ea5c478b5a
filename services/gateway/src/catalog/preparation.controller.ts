import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { Drafts, FilePreparation, Preparation, PreparationOptions, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody } from '../http/limits.ts';
import { Spends } from '../tenants/spends.ts';

const usageOf = ({ usage }: Drafts) => ({ judge: usage });

@Controller('v1')
export class PreparationController {
  constructor(private readonly bus: Bus) {}

  @Post('suites/:suiteId/drafts')
  @Access('write')
  @Spends(usageOf)
  @HttpCode(200)
  @ApiOkResponse({ type: Drafts })
  prepareSuite(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: PreparationOptions) {
    return this.bus.ask(Preparation.forSuite, caller, { ...body, suiteId });
  }

  @Post('drafts')
  @Access('write')
  @LargeBody()
  @Spends(usageOf)
  @HttpCode(200)
  @ApiOkResponse({ type: Drafts })
  prepareFile(@CurrentCaller() caller: Caller, @Body() body: FilePreparation) {
    return this.bus.ask(Preparation.forFile, caller, body);
  }
}
