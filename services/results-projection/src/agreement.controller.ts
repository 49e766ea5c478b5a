import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { DocumentStore, EventLog, listPage } from '@greenroom/backend';
import { Judging, suiteStream, type Answer, type Asked } from '@greenroom/contracts';
import { Refusal } from '@greenroom/documents';
import { agreementOf } from '@greenroom/statistics';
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
    let cursor: string | undefined;
    do {
      const page = await listPage(this.documents, tenant, SECOND_OPINIONS, { cursor, limit: 1000 }, { prefix });
      agreement = agreementOf(
        page.items.flatMap(({ opinions }) => opinions),
        agreement,
      );
      cursor = page.next;
    } while (cursor);
    return agreement;
  }

  private async prefixOf(tenant: string, scope: Asked<typeof Judging.agreement>['input']): Promise<string> {
    if ('runId' in scope) return `${(await this.projector.catchUp(tenant, scope.runId)).suiteId}/${scope.runId}.`;
    if (await this.log.last(suiteStream(tenant, scope.suiteId))) return `${scope.suiteId}/`;
    throw new Refusal('not_found', `There is no suite ${scope.suiteId}.`);
  }
}
