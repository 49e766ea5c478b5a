import { Module } from '@nestjs/common';
import { GradingController } from './grading.controller.ts';
import { RecommendationsController } from './recommendations.controller.ts';
import { ReviewsController } from './reviews.controller.ts';

@Module({ controllers: [GradingController, RecommendationsController, ReviewsController] })
export class JudgingModule {}
