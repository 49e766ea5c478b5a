import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import { Results, type Answer, type Asked } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { readConversationReport } from '@greenroom/queries';
import { conversationKey, CONVERSATIONS, labelTerm, RUNS, SUITE_RUNS } from './collections.ts';
import { Generations } from './generations/generations.ts';
import { RunProjector } from './run-projector.ts';

@Controller()
export class ResultsController {
  constructor(
    private readonly log: EventLog,
    private readonly generations: Generations,
    private readonly projector: RunProjector,
  ) {}

  @MessagePattern(Results.run)
  run({ caller, input }: Asked<typeof Results.run>): Answer<typeof Results.run> {
    return this.generations.use(caller.tenant, (models) => this.projector.catchUp(models, input.runId));
  }

  @MessagePattern(Results.runs)
  async runs({ caller, input }: Asked<typeof Results.runs>): Answer<typeof Results.runs> {
    const { suiteId, kind, status, outcome, label } = input;
    const { items, next } = await this.generations.use(caller.tenant, (models) =>
      models.page(suiteId ? SUITE_RUNS : RUNS, input, {
        prefix: suiteId && `${suiteId}/`,
        descending: true,
        where: { kind, status, outcome },
        contains: label ? { field: 'labels', text: labelTerm(label) } : undefined,
      }),
    );
    return { items: items.map(({ run }) => run), next };
  }

  @MessagePattern(Results.conversations)
  conversations({ caller, input }: Asked<typeof Results.conversations>): Answer<typeof Results.conversations> {
    const { runId, outcome, scenarioId, from, limit } = input;
    const cursor = input.cursor ?? (from ? conversationKey(runId, from - 1) : undefined);
    return this.generations.use(caller.tenant, async (models) => {
      await this.projector.catchUp(models, runId);
      return models.page(CONVERSATIONS, { cursor, limit }, { prefix: `${runId}/`, where: { outcome, scenarioId } });
    });
  }

  @MessagePattern(Results.conversation)
  async conversation({ caller, input }: Asked<typeof Results.conversation>): Answer<typeof Results.conversation> {
    const { runId, index } = input;
    const stored = await this.generations.use(caller.tenant, async (models) => {
      await this.projector.catchUp(models, runId);
      return models.get(CONVERSATIONS, conversationKey(runId, index));
    });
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
