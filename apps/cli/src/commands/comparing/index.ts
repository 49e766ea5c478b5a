import type { Command } from 'commander';
import { addCompareCommands } from './compare.ts';
import { addPointCommands } from './point.ts';

export function addComparingCommands(program: Command): void {
  addPointCommands(program);
  addCompareCommands(program);
}
