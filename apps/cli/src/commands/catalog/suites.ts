import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { loadWriter, readSuiteFile } from '@greenroom/suite-file';
import { counted } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { newFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { oneLine } from '../runs/terminal.ts';
import { allSuites, findSuite, SUITE_ARGUMENT } from './find-suite.ts';
import { printFile } from './output.ts';
import { changeLines, saveSuite } from './push-file.ts';

export function addSuiteCommands(program: Command): void {
  program
    .command('push')
    .description('save a suite file without running it')
    .argument('<file>', 'a YAML or JSON suite')
    .option('--force', "replace edits made in the workspace or through the API, and another file's scenarios")
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom push suite.yaml'))
    .action(push);
  program
    .command('pull')
    .description('print a stored suite as a suite file')
    .argument(...SUITE_ARGUMENT)
    .option('--out <file>', 'write it to this file; as JSON if its name ends in .json', newFile)
    .option('--force', 'replace that file if it exists')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom pull "Shoe shop" --out suite.yaml'))
    .action(pull);
  program
    .command('suites')
    .description('list the stored suites')
    .option('--search <text>', 'only those whose name holds this')
    .option('--archived', 'list the archived ones instead')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom suites --search shop'))
    .action(list);
  program
    .command('publish')
    .description("publish the draft of a suite's agent as its next version")
    .argument(...SUITE_ARGUMENT)
    .option('--note <text>', 'what changed')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom publish "Shoe shop" --note "Stricter refunds"'))
    .action(publish);
}

async function push(file: string, flags: StoreOptions & { force?: boolean }): Promise<void> {
  const suiteFile = await readSuiteFile(file, process.env);
  const pushed = await connected(flags, ({ client }) => saveSuite(client, suiteFile, flags.force));
  const { id, revision, changed } = pushed;
  console.log(
    `${oneLine(suiteFile.suite.name)} (${id}) ${changed ? 'is saved' : 'is unchanged'}, at revision ${revision}.`,
  );
  for (const line of changeLines(pushed)) console.log(line);
}

async function pull(nameOrId: string, flags: StoreOptions & { out?: string; force?: boolean }): Promise<void> {
  const suite = await connected(flags, async ({ client }) => {
    const { id: suiteId } = await findSuite(client, nameOrId);
    return body(client.GET('/v1/suites/{suiteId}/file', { params: { path: { suiteId } } }));
  });
  const { suiteText, formatOf } = await loadWriter();
  if (!flags.out) return printFile(suiteText(suite));
  await writeOutput(flags.out, suiteText(suite, formatOf(flags.out)), { replace: flags.force ?? false });
  console.log(`Wrote ${flags.out}, with ${counted(suite.scenarios.length, 'scenario')}.`);
}

async function list(flags: StoreOptions & { search?: string; archived?: boolean }): Promise<void> {
  const suites = await connected(flags, ({ client }) =>
    allSuites(client, { search: flags.search, archived: flags.archived }),
  );
  for (const { id, name, scenarioCount } of suites)
    console.log(`${id}  ${oneLine(name)}  ${counted(scenarioCount, 'scenario')}`);
  if (!suites.length) console.error('No suites. Save one with `greenroom push FILE`.');
}

async function publish(nameOrId: string, flags: StoreOptions & { note?: string }): Promise<void> {
  const { name, latestVersion } = await connected(flags, async ({ client }) => {
    const { agentId } = await findSuite(client, nameOrId);
    return body(
      client.POST('/v1/agents/{agentId}/versions', { params: { path: { agentId } }, body: { note: flags.note } }),
    );
  });
  console.log(
    `Published ${oneLine(name)} as version ${latestVersion}. Check it with: greenroom run FILE --agent-version ${latestVersion}`,
  );
}
