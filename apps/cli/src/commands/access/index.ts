import type { Command } from 'commander';
import { addKeysCommand } from './keys.ts';
import { addSecretsCommand } from './secrets.ts';
import { addSignInCommand } from './sign-in.ts';
import { addTenantsCommand } from './tenants.ts';
import { addUsageCommand } from './usage.ts';

export function addAccessCommands(program: Command): void {
  addSignInCommand(program);
  addKeysCommand(program);
  addSecretsCommand(program);
  addTenantsCommand(program);
  addUsageCommand(program);
}
