import { Controller, HttpCode, Param, Post } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { ModelCheck, ModelChecks, Suites, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { modelsOfSuite, Spends } from '../tenants/spends.ts';

const usageOf = ({ usage }: ModelCheck) => usage;

@Controller('v1/suites/:suiteId/models')
export class ModelChecksController {
  constructor(private readonly bus: Bus) {}

  @Post('customer/check')
  @Access('write')
  @Spends(usageOf, modelsOfSuite)
  @HttpCode(200)
  @ApiOkResponse({ type: ModelCheck })
  checkCustomerModel(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.check(caller, suiteId, 'customer');
  }

  @Post('judge/check')
  @Access('write')
  @Spends(usageOf, modelsOfSuite)
  @HttpCode(200)
  @ApiOkResponse({ type: ModelCheck })
  checkJudgeModel(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.check(caller, suiteId, 'judge');
  }

  private async check(caller: Caller, suiteId: string, role: keyof typeof ModelChecks): Promise<ModelCheck> {
    const { models } = await this.bus.ask(Suites.get, caller, { suiteId });
    return this.bus.ask(ModelChecks[role], caller, { model: models[role] });
  }
}
