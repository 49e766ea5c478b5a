import { planScenarios, select } from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import { printable } from '@greenroom/reports';
import { AgentServer, readSuiteFile, suiteSchema } from '@greenroom/suite-file';
import type { Command } from 'commander';
import { counted } from '@greenroom/wording';
import { newFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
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

async function printSchema(options: { included?: boolean }): Promise<void> {
  const { components } = await (await import('@greenroom/gateway')).openApiDocument([AgentServer]);
  console.log(JSON.stringify(suiteSchema(components!.schemas as Record<string, JsonObject>, options), null, 2));
}
