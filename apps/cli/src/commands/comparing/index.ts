import type { Command } from 'commander';
import { addCompareCommands } from './compare.ts';
import { addPointCommand } from './point.ts';

export function addComparingCommands(program: Command): void {
  addPointCommand(program);
  addCompareCommands(program);
}
