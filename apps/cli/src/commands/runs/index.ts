import type { Command } from 'commander';
import { addFollowCommands } from './follow-commands.ts';
import { addListRunsCommand } from './list-runs.ts';
import { addReworkCommands } from './rework-commands.ts';
import { addRunCommand } from './run.ts';
import { addShowCommand } from './show.ts';

export function addRunCommands(program: Command): void {
  addRunCommand(program);
  addFollowCommands(program);
  addListRunsCommand(program);
  addShowCommand(program);
  addReworkCommands(program);
}
