import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { headOf } from '@greenroom/backend';
import { Judging, parseAttemptId, type Answer, type Asked } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { RunReader } from '@greenroom/queries';
import { Evaluations } from '../evaluation/evaluations.ts';
import { latestIn } from '../evaluation/history.ts';
import { decideReview } from './decide-review.ts';

@Controller()
export class ReviewsController {
  constructor(
    private readonly evaluations: Evaluations,
    private readonly runReader: RunReader,
  ) {}

  @MessagePattern(Judging.review)
  async review({ caller, input }: Asked<typeof Judging.review>): Answer<typeof Judging.review> {
    const history = await this.evaluations.extend(caller, input.attemptId, async (before) => {
      const latest = latestIn(before);
      if (!latest) throw new Refusal('not_found', `There is no evaluated attempt ${input.attemptId}.`);
      const started = await this.runReader.runStarted(caller.tenant, parseAttemptId(input.attemptId).runId);
      const { criteria } = await this.runReader.scenario(started, latest.planId, latest.scenarioIndex);
      return decideReview(latest, criteria, input, caller.actor);
    });
    return headOf(history.at(-1));
  }
}
