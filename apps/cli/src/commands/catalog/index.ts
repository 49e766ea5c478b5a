import type { Command } from 'commander';
import { addFileCommands } from './files.ts';
import { addPrepareCommand } from './prepare.ts';
import { addSuiteCommands } from './suites.ts';

export function addCatalogCommands(program: Command): void {
  addFileCommands(program);
  addPrepareCommand(program);
  addSuiteCommands(program);
}
