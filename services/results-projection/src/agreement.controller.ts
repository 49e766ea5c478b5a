import { DocumentStore, EventLog, listAll } from '@greenroom/backend';
import { Judging, type Answer, type Asked } from '@greenroom/contracts';
import { requireSuite } from '@greenroom/queries';
import { agreementOf } from '@greenroom/statistics';
import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { SECOND_OPINIONS } from './collections.ts';
import { RunProjector } from './run-projector.ts';

@Controller()
export class AgreementController {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly projector: RunProjector,
  ) {}

  @MessagePattern(Judging.agreement)
  async agreement({ caller: { tenant }, input }: Asked<typeof Judging.agreement>): Answer<typeof Judging.agreement> {
    const prefix = await this.prefixOf(tenant, input);
    let agreement = agreementOf([]);
    for await (const page of listAll(this.documents, tenant, SECOND_OPINIONS, prefix)) {
      const opinions = page.flatMap((attempt) => attempt.opinions);
      agreement = agreementOf(opinions, agreement);
    }
    return agreement;
  }

  private async prefixOf(tenant: string, scope: Asked<typeof Judging.agreement>['input']): Promise<string> {
    if ('runId' in scope) return `${(await this.projector.catchUp(tenant, scope.runId)).suiteId}/${scope.runId}.`;
    await requireSuite(this.log, tenant, scope.suiteId);
    return `${scope.suiteId}/`;
  }
}
