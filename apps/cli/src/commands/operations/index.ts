import type { Command } from 'commander';
import { addOpenApiCommand } from './openapi.ts';
import { addServeCommand } from './serve.ts';

export function addOperationsCommands(program: Command): void {
  addServeCommand(program);
  addOpenApiCommand(program);
}
