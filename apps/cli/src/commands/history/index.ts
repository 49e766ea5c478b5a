import type { Command } from 'commander';
import { addExportCommands } from './export.ts';
import { addForkCommand } from './fork.ts';
import { addOpenCommand } from './open.ts';
import { addReplayCommands } from './replay.ts';
import { addVerifyCommand } from './verify.ts';

export function addHistoryCommands(program: Command): void {
  addReplayCommands(program);
  addForkCommand(program);
  addExportCommands(program);
  addVerifyCommand(program);
  addOpenCommand(program);
}
