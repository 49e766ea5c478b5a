import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { DocumentStore, EventLog, listPage } from '@greenroom/backend';
import { Results, type Answer, type Asked } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { readConversationReport } from '@greenroom/queries';
import { conversationKey, CONVERSATIONS, labelTerm, RUNS, SUITE_RUNS } from './collections.ts';
import { RunProjector } from './run-projector.ts';

@Controller()
export class ResultsController {
  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly projector: RunProjector,
  ) {}

  @MessagePattern(Results.run)
  run({ caller, input }: Asked<typeof Results.run>): Answer<typeof Results.run> {
    return this.projector.catchUp(caller.tenant, input.runId);
  }

  @MessagePattern(Results.runs)
  async runs({ caller, input }: Asked<typeof Results.runs>): Answer<typeof Results.runs> {
    const { suiteId, kind, status, outcome, label } = input;
    const { items, next } = await listPage(this.documents, caller.tenant, suiteId ? SUITE_RUNS : RUNS, input, {
      prefix: suiteId && `${suiteId}/`,
      descending: true,
      where: { kind, status, outcome },
      contains: label ? { field: 'labels', text: labelTerm(label) } : undefined,
    });
    return { items: items.map(({ run }) => run), next };
  }

  @MessagePattern(Results.conversations)
  async conversations({ caller, input }: Asked<typeof Results.conversations>): Answer<typeof Results.conversations> {
    const {
      runId,
      outcome,
      scenarioId,
      from,
      limit,
      cursor = from ? conversationKey(runId, from - 1) : undefined,
    } = input;
    await this.projector.catchUp(caller.tenant, runId);
    return listPage(
      this.documents,
      caller.tenant,
      CONVERSATIONS,
      { cursor, limit },
      {
        prefix: `${runId}/`,
        where: { outcome, scenarioId },
      },
    );
  }

  @MessagePattern(Results.conversation)
  async conversation({ caller, input }: Asked<typeof Results.conversation>): Answer<typeof Results.conversation> {
    const { runId, index } = input;
    await this.projector.catchUp(caller.tenant, runId);
    const stored = await this.documents.get(caller.tenant, CONVERSATIONS, conversationKey(runId, index));
    if (!stored) throw new Refusal('not_found', `Run ${runId} has not started a conversation ${index}.`);
    return readConversationReport(this.log, caller.tenant, stored.value);
  }

  @MessagePattern(Results.reportPage)
  async reportPage(asked: Asked<typeof Results.reportPage>): Answer<typeof Results.reportPage> {
    const { items, next } = await this.conversations(asked);
    return {
      items: await Promise.all(items.map((item) => readConversationReport(this.log, asked.caller.tenant, item))),
      next,
    };
  }
}
