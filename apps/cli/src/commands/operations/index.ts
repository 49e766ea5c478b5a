import type { Command } from 'commander';
import { addBackupCommand } from './backup.ts';
import { addEraseCommands } from './erase.ts';
import { addOpenApiCommand } from './openapi.ts';
import { addServeCommand } from './serve.ts';

export function addOperationsCommands(program: Command): void {
  addServeCommand(program);
  addBackupCommand(program);
  addEraseCommands(program);
  addOpenApiCommand(program);
}
