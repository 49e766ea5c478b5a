import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Catalog, type Answer, type Asked } from '@greenroom/contracts';
import { withSuiteWide } from '@greenroom/definitions';
import { Plans } from './plans.ts';
import { outline } from './outline.ts';

@Controller()
export class PlansController {
  constructor(private readonly plans: Plans) {}

  @MessagePattern(Catalog.freezePlan)
  freezePlan({ caller, input }: Asked<typeof Catalog.freezePlan>): Answer<typeof Catalog.freezePlan> {
    return this.plans.freeze(caller, input);
  }

  @MessagePattern(Catalog.freezeChanges)
  freezeChanges({ caller, input }: Asked<typeof Catalog.freezeChanges>): Answer<typeof Catalog.freezeChanges> {
    return this.plans.freezeChanges(caller, input);
  }

  @MessagePattern(Catalog.previewPlan)
  async previewPlan({ caller, input }: Asked<typeof Catalog.previewPlan>): Answer<typeof Catalog.previewPlan> {
    const { suiteName, version, models, scenarios, guidance } = await this.plans.gather(caller.tenant, input);
    return { suiteName, version, models, scenarios: withSuiteWide(scenarios, { guidance }).map(outline) };
  }
}
