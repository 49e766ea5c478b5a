import { Module } from '@nestjs/common';
import { GradingController } from './grading.controller.ts';
import { ReviewsController } from './reviews.controller.ts';

@Module({ controllers: [GradingController, ReviewsController] })
export class JudgingModule {}
