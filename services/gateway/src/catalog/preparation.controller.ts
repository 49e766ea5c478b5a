import { Body, Controller, HttpCode, Param, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { Drafts, FilePreparation, Preparation, PreparationOptions, type Caller } from '@greenroom/contracts';
import type { Models } from '@greenroom/definitions';
import { Access, CurrentCaller } from '../access/access.ts';
import { LargeBody } from '../http/limits.ts';
import { modelsOfSuite, Spends } from '../tenants/spends.ts';

const usageOf = ({ usage }: Drafts) => ({ judge: usage });
/** With no judge and no model of the server's own, the customer's model drafts. */
const drafterAmong = (models?: Models) => ({ judge: models?.judge, fallback: models?.customer });

@Controller('v1')
export class PreparationController {
  constructor(private readonly bus: Bus) {}

  @Post('suites/:suiteId/drafts')
  @Access('write')
  @Spends(usageOf, async (request, bus) => drafterAmong(await modelsOfSuite(request, bus)))
  @HttpCode(200)
  @ApiOkResponse({ type: Drafts })
  prepareSuite(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string, @Body() body: PreparationOptions) {
    return this.bus.ask(Preparation.forSuite, caller, { ...body, suiteId });
  }

  @Post('drafts')
  @Access('write')
  @LargeBody()
  @Spends(usageOf, ({ body }) => drafterAmong((body as Partial<FilePreparation> | undefined)?.suite?.models))
  @HttpCode(200)
  @ApiOkResponse({ type: Drafts })
  prepareFile(@CurrentCaller() caller: Caller, @Body() body: FilePreparation) {
    return this.bus.ask(Preparation.forFile, caller, body);
  }
}
