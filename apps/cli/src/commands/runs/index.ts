import type { Command } from 'commander';
import { addFollowCommands } from './follow-commands.ts';
import { addListRunsCommand } from './list-runs.ts';
import { addReworkCommands } from './rework-commands.ts';
import { addShowCommand } from './show.ts';

export function addRunCommands(program: Command): void {
  addFollowCommands(program);
  addListRunsCommand(program);
  addShowCommand(program);
  addReworkCommands(program);
}
