import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Runs, type Answer, type Asked } from '@greenroom/contracts';
import { Quotas } from './quotas.ts';

@Controller()
export class UsageController {
  constructor(private readonly quotas: Quotas) {}

  @MessagePattern(Runs.usage)
  usage({ caller }: Asked<typeof Runs.usage>): Answer<typeof Runs.usage> {
    return this.quotas.usage(caller.tenant);
  }

  @MessagePattern(Runs.checkBudget)
  async checkBudget({ caller }: Asked<typeof Runs.checkBudget>): Answer<typeof Runs.checkBudget> {
    await this.quotas.checkBudget(caller.tenant);
  }

  @MessagePattern(Runs.charge)
  charge({ caller, input }: Asked<typeof Runs.charge>): Answer<typeof Runs.charge> {
    return this.quotas.charge(caller.tenant, input);
  }
}
