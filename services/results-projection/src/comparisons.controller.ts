import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import { readComparison } from '@greenroom/comparison';
import { Results, type Answer, type Asked } from '@greenroom/contracts';

@Controller()
export class ComparisonsController {
  constructor(private readonly log: EventLog) {}

  @MessagePattern(Results.comparison)
  comparison({ caller, input }: Asked<typeof Results.comparison>): Answer<typeof Results.comparison> {
    return readComparison(this.log, caller.tenant, input.runId, input);
  }
}
