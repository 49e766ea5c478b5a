import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Judging, ModelChecks, type Answer, type Asked, type RecordedConversation } from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';
import { Refusal, refuseIfAny, within } from '@greenroom/errors';
import { checkModel } from '@greenroom/models';
import { concealTemporarily, Secrets } from '@greenroom/secrets';
import { Stopping } from '@greenroom/service-kit';
import { defaultModel, Settings } from '@greenroom/settings';
import { agreementOf } from '@greenroom/statistics';
import { standaloneProblems } from '@greenroom/suite-validation';
import { JudgeModels } from '../judge/judge-model.ts';
import { checkJudge } from './check-judge.ts';
import { grade } from './grade.ts';

async function refuseBadChecks(conversations: RecordedConversation[]): Promise<void> {
  const problems = conversations.map(async ({ criteria }, at) =>
    within(['conversations', at], await standaloneProblems(criteria)),
  );
  refuseIfAny((await Promise.all(problems)).flat());
}

/** Grades conversations from elsewhere. It stores neither them nor their grades. */
@Controller()
export class GradingController {
  constructor(
    private readonly judges: JudgeModels,
    private readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly stopping: Stopping,
  ) {}

  @MessagePattern(Judging.grade)
  async grade({ caller: { tenant }, input }: Asked<typeof Judging.grade>): Answer<typeof Judging.grade> {
    const { conversations, withTranscripts } = input;
    await refuseBadChecks(conversations);
    const needsJudge = conversations.some(({ criteria }) => criteria.some(({ text }) => text));
    const gradeAll = (model?: Model) =>
      Promise.all(conversations.map((one) => grade(one, model && this.judges.open(tenant, model), withTranscripts)));
    const judge = needsJudge ? this.judgeFor(input.judge) : undefined;
    const url = judge?.baseUrl ?? this.settings.OPENAI_BASE_URL;
    const grades = await (judge ? concealTemporarily(this.secrets, tenant, url, judge, gradeAll) : gradeAll());
    const opinions = grades.flatMap(({ secondOpinions }) => secondOpinions);
    return { grades, judgeModel: judge?.model, agreement: opinions.length ? agreementOf(opinions) : undefined };
  }

  @MessagePattern(ModelChecks.judge)
  checkJudge({ caller, input }: Asked<typeof ModelChecks.judge>): Answer<typeof ModelChecks.judge> {
    const subject = { ...input, role: 'judge', settings: this.settings, stopping: this.stopping.signal } as const;
    return checkModel(subject, (model, signal, meter) => {
      const judge = this.judges.open(caller.tenant, model, signal);
      return checkJudge(judge).finally(() => Object.assign(meter, judge.spent));
    });
  }

  private judgeFor(given?: Model): Model {
    const judge = given ?? defaultModel(this.settings);
    if (!judge)
      throw new Refusal('model_missing', 'Judged criteria need a model. Name a judge, or set GREENROOM_MODEL.');
    return judge;
  }
}
