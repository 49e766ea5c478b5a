import type { Command } from 'commander';
import { addExportCommands } from './export.ts';
import { addVerifyCommand } from './verify.ts';

export function addHistoryCommands(program: Command): void {
  addExportCommands(program);
  addVerifyCommand(program);
}
