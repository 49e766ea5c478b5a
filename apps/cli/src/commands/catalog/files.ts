import { planScenarios, select } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { printable } from '@greenroom/reports';
import { AgentServer, loadImporter, readSuiteFile, suiteSchema } from '@greenroom/suite-file';
import type { Command } from 'commander';
import { counted } from '@greenroom/wording';
import { newFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { printFile } from './output.ts';
import { STARTER } from './starter.ts';

/** The commands that work on files alone. */
export function addFileCommands(program: Command): void {
  program
    .command('init')
    .description('write a small suite file to start from')
    .argument('[file]', 'where to write it', newFile, 'suite.yaml')
    .option('--force', 'replace the file if it exists')
    .addHelpText('after', example('greenroom init'))
    .action(init);
  program
    .command('validate')
    .description('check a suite file, without storing or calling anything')
    .argument('<file>', 'a YAML or JSON suite')
    .addHelpText('after', example('greenroom validate suite.yaml'))
    .action(validate);
  program
    .command('import')
    .description('print a CSV file, tau2 tasks or a promptfoo config as a suite file')
    .argument('<file>')
    .option('--name <name>', "the suite's name")
    .option('--tools <file>', "the agent's tools, as OpenAI function definitions")
    .option('--instructions <file>', "the agent's instructions, as text")
    .addHelpText(
      'after',
      example(
        'greenroom import scenarios.csv > suite.yaml',
        'greenroom import tasks.json --tools tools.json --instructions policy.md > suite.yaml',
      ),
    )
    .action(importFile);
  program
    .command('schema')
    .description("print the suite file's JSON Schema, for editors")
    .option('--included', 'the schema of a file that a suite includes')
    .addHelpText('after', example('greenroom schema > suite.schema.json'))
    .action(printSchema);
}

async function init(file: string, { force = false }: { force?: boolean }): Promise<void> {
  await writeOutput(file, STARTER, { replace: force });
  console.log(`Wrote ${file}. Set GREENROOM_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY, then: greenroom run ${file}`);
}

async function validate(file: string): Promise<void> {
  const { suite, locate } = await readSuiteFile(file, process.env);
  const { selected, problems } = select(planScenarios(suite), {});
  console.log(`${file} is valid, with ${counted(selected.length, 'scenario')}.`);
  if (problems.length) console.error(printable(`It can be saved, but not run whole:\n${locate(problems).message}`));
}

async function importFile(
  file: string,
  options: { name?: string; tools?: string; instructions?: string },
): Promise<void> {
  const { yaml, notes } = await (await loadImporter()).importFile(file, options);
  printFile(yaml);
  for (const note of notes) console.error(printable(`Note: ${note}`));
}

async function printSchema(options: { included?: boolean }): Promise<void> {
  const { components } = await (await import('@greenroom/gateway')).openApiDocument([AgentServer]);
  console.log(JSON.stringify(suiteSchema(components!.schemas as Record<string, JsonObject>, options), null, 2));
}
