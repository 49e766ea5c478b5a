import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Judging, type Answer, type Asked, type RecordedConversation } from '@greenroom/contracts';
import { Refusal, patternProblems, refuseIfAny, within, type Model } from '@greenroom/documents';
import { conceal, Secrets } from '@greenroom/secrets';
import { defaultModel, Settings } from '@greenroom/service-kit';
import { agreementOf } from '@greenroom/statistics';
import { JudgeModels } from '../judge/judge-model.ts';
import { grade } from './grade.ts';

async function refuseBadPatterns(conversations: RecordedConversation[]): Promise<void> {
  const problems = conversations.flatMap(({ criteria }, at) =>
    criteria.map(async (criterion, index) =>
      within(['conversations', at, 'criteria', index], await patternProblems(criterion)),
    ),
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
  ) {}

  @MessagePattern(Judging.grade)
  async grade({ caller: { tenant }, input }: Asked<typeof Judging.grade>): Answer<typeof Judging.grade> {
    const { conversations } = input;
    await refuseBadPatterns(conversations);
    const needsJudge = conversations.some(({ criteria }) => criteria.some(({ text }) => text));
    const judge = needsJudge ? await this.judgeFor(tenant, input.judge) : undefined;
    const grades = await Promise.all(conversations.map((one) => grade(one, judge && this.judges.open(tenant, judge))));
    const opinions = grades.flatMap(({ secondOpinions }) => secondOpinions);
    return { grades, judgeModel: judge?.model, agreement: opinions.length ? agreementOf(opinions) : undefined };
  }

  private judgeFor(tenant: string, given?: Model): Promise<Model> {
    const judge = given ?? defaultModel(this.settings);
    if (!judge) throw new Refusal('invalid', 'Judged criteria need a model. Name a judge, or set GREENROOM_MODEL.');
    return conceal(this.secrets, tenant, 'grade.judge', judge.baseUrl ?? this.settings.OPENAI_BASE_URL, judge);
  }
}
