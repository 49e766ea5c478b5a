import type { Command } from 'commander';
import { addGradeCommand } from './grade.ts';
import { addReviewCommands } from './review.ts';

export function addJudgingCommands(program: Command): void {
  addReviewCommands(program);
  addGradeCommand(program);
}
