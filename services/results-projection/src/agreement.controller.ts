import { EventLog } from '@greenroom/backend';
import { Judging, type Answer, type Asked } from '@greenroom/contracts';
import { requireSuite } from '@greenroom/queries';
import { agreementOf } from '@greenroom/statistics';
import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { SECOND_OPINIONS } from './collections.ts';
import { Generations } from './generations/generations.ts';
import type { ReadModels } from './generations/read-models.ts';
import { RunProjector } from './run-projector.ts';

@Controller()
export class AgreementController {
  constructor(
    private readonly log: EventLog,
    private readonly generations: Generations,
    private readonly projector: RunProjector,
  ) {}

  @MessagePattern(Judging.agreement)
  agreement({ caller: { tenant }, input }: Asked<typeof Judging.agreement>): Answer<typeof Judging.agreement> {
    return this.generations.use(tenant, async (models) => {
      const prefix = await this.prefixOf(models, input);
      let agreement = agreementOf([]);
      for await (const page of models.all(SECOND_OPINIONS, prefix)) {
        const opinions = page.flatMap((attempt) => attempt.opinions);
        agreement = agreementOf(opinions, agreement);
      }
      return agreement;
    });
  }

  private async prefixOf(models: ReadModels, scope: Asked<typeof Judging.agreement>['input']): Promise<string> {
    if ('runId' in scope) return `${(await this.projector.catchUp(models, scope.runId)).suiteId}/${scope.runId}.`;
    await requireSuite(this.log, models.tenant, scope.suiteId);
    return `${scope.suiteId}/`;
  }
}
