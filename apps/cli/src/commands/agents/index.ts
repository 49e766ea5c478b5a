import type { Command } from 'commander';
import { addChatCommand } from './chat.ts';
import { addCheckCommand } from './check.ts';

export function addAgentCommands(program: Command): void {
  addCheckCommand(program);
  addChatCommand(program);
}
