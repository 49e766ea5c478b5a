import type { Command } from 'commander';
import { addExportCommands } from './export.ts';
import { addForkCommand } from './fork.ts';
import { addOpenCommand } from './open.ts';
import { addRebuildCommand } from './rebuild.ts';
import { addReplayCommand } from './replay.ts';
import { addVerifyCommand } from './verify.ts';

export function addHistoryCommands(program: Command): void {
  addReplayCommand(program);
  addForkCommand(program);
  addExportCommands(program);
  addVerifyCommand(program);
  addOpenCommand(program);
  addRebuildCommand(program);
}
