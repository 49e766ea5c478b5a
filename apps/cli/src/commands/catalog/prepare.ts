import { createInterface } from 'node:readline';
import { contentsOf } from '@greenroom/definitions';
import { printable } from '@greenroom/reports';
import { body } from '@greenroom/sdk';
import { loadWriter, readSuiteFile, readText } from '@greenroom/suite-file';
import type { Command } from 'commander';
import { counted } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { refuseUnwritable } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';

interface PrepareFlags extends StoreOptions {
  count?: number;
  focus?: string;
  transcript?: string;
  update?: string;
}

export function addPrepareCommand(program: Command): void {
  program
    .command('prepare')
    .description('have a model draft scenarios, and add those that you accept to the file')
    .argument('<file>', 'a YAML or JSON suite')
    .option('--count <number>', 'how many to draft (default: 5, or 1 from a transcript)', wholeNumber(1))
    .option('--focus <text>', 'what to cover or change')
    .option('--transcript <file>', 'draft from this real conversation, in any text form')
    .option('--update <id>', 'bring this scenario up to date with the agent instead')
    .addOption(dataDirOption())
    .addHelpText(
      'after',
      example(
        'greenroom prepare suite.yaml --focus "late deliveries"',
        'greenroom prepare suite.yaml --transcript chat.txt',
      ),
    )
    .action(prepare);
}

async function prepare(file: string, flags: PrepareFlags): Promise<void> {
  const { count, focus, update } = flags;
  const { suite, placeToEdit } = await readSuiteFile(file, process.env);
  const index = contentsOf(suite).scenarios.findIndex(({ id }) => id === update);
  const target = index < 0 ? { file, index: undefined } : placeToEdit(index);
  if (target) refuseUnwritable(target.file);
  const transcript = flags.transcript && (await readText(flags.transcript));
  const { drafts, notes, usage } = await connected(flags, ({ client }) =>
    body(client.POST('/v1/drafts', { body: { suite, count, focus, transcript, update } })),
  );
  for (const note of notes) console.error(printable(`Note: ${note}`));

  const { suiteText, textWithScenario } = await loadWriter();
  const answers = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  let accepted = 0;
  for (const { scenario } of drafts) {
    console.log(printable(suiteText([scenario])));
    if (!target) {
      console.error('The scenario is made from defaults or a table, so copy what you want of this draft yourself.');
      continue;
    }
    process.stderr.write(`${update === undefined ? 'Add this to' : 'Replace the scenario in'} ${target.file}? [y/N] `);
    const answer = await answers.next();
    if (answer.done || !/^y(es)?$/i.test(answer.value.trim())) continue;
    await writeOutput(target.file, await textWithScenario(target.file, scenario, target.index));
    accepted++;
  }
  console.error(
    `\nAccepted ${accepted} of ${counted(drafts.length, 'draft')}. Drafting took ${counted(usage.input + usage.output, 'token')}.`,
  );
}
