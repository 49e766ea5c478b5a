import type { Command } from 'commander';
import { addKeysCommand } from './keys.ts';
import { addSignInCommand } from './sign-in.ts';

export function addAccessCommands(program: Command): void {
  addSignInCommand(program);
  addKeysCommand(program);
}
