import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Runs, type Answer, type Asked } from '@greenroom/contracts';
import { Allowance } from './allowance.ts';

@Controller()
export class UsageController {
  constructor(private readonly allowance: Allowance) {}

  @MessagePattern(Runs.usage)
  usage({ caller }: Asked<typeof Runs.usage>): Answer<typeof Runs.usage> {
    return this.allowance.usage(caller.tenant);
  }

  @MessagePattern(Runs.checkBudget)
  async checkBudget({ caller }: Asked<typeof Runs.checkBudget>): Answer<typeof Runs.checkBudget> {
    await this.allowance.checkBudget(caller.tenant);
  }

  @MessagePattern(Runs.charge)
  charge({ caller, input }: Asked<typeof Runs.charge>): Answer<typeof Runs.charge> {
    return this.allowance.charge(caller.tenant, input);
  }
}
