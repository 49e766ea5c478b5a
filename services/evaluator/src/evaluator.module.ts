import { Module } from '@nestjs/common';
import { RequestRecorders } from '@greenroom/model-requests';
import { ModelsModule } from '@greenroom/models';
import { RunReader } from '@greenroom/queries';
import { RunStops } from '@greenroom/service-kit';
import { AttemptsController } from './attempts.controller.ts';
import { Evaluations } from './evaluation/evaluations.ts';
import { Evaluator } from './evaluation/evaluator.ts';
import { GradingController } from './grading/grading.controller.ts';
import { JudgeModels } from './judge/judge-model.ts';
import { ReplayController } from './replay.controller.ts';
import { ReviewsController } from './reviews/reviews.controller.ts';

@Module({
  imports: [ModelsModule],
  controllers: [ReplayController, AttemptsController, GradingController, ReviewsController],
  providers: [Evaluations, Evaluator, JudgeModels, RequestRecorders, RunReader, RunStops],
})
export class EvaluatorModule {}
