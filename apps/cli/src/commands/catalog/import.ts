import type { Command } from 'commander';
import { printable } from '@greenroom/reports';
import { loadImporter } from '@greenroom/suite-file';
import { example } from '../../help.ts';
import { collect } from '../../options.ts';
import { criteriaOf, withCriteriaOptions, type CriteriaOptions } from '../judging/criteria-options.ts';
import { printFile } from './output.ts';

interface ImportFlags extends CriteriaOptions {
  name?: string;
  tools?: string[];
  instructions?: string;
  world?: string;
}

export function addImportCommand(program: Command): void {
  const command = program
    .command('import')
    .description('print message logs, a CSV file, tau2 tasks, a promptfoo config or tools as a suite file')
    .argument('<files...>', 'files or folders, all of one format')
    .option('--name <name>', "the suite's name")
    .option(
      '--tools <path>',
      "the agent's tools: function definitions, an MCP list or OpenAPI; may be repeated",
      collect,
    )
    .option('--instructions <file>', "the agent's instructions, as text")
    .option('--world <url>', 'the sandbox that keeps the state, for tau2 tasks');
  withCriteriaOptions(command)
    .addHelpText(
      'after',
      example(
        'greenroom import scenarios.csv > suite.yaml',
        'greenroom import chats.jsonl --tools openapi.yaml --criterion "The agent is polite" > suite.yaml',
      ),
    )
    .action(importFiles);
}

async function importFiles(paths: string[], flags: ImportFlags): Promise<void> {
  const { name, tools, instructions, world: url } = flags;
  const options = { name, tools, instructions, criteria: await criteriaOf(flags), world: url ? { url } : undefined };
  const { yaml, notes } = await (await loadImporter()).importFile(paths, options);
  printFile(yaml);
  for (const note of notes) console.error(printable(`Note: ${note}`));
}
