import { createInterface } from 'node:readline';
import { contentsOf } from '@greenroom/definitions';
import { printable } from '@greenroom/reports';
import { body } from '@greenroom/sdk';
import { loadWriter, readSuiteFile, readText } from '@greenroom/suite-file';
import { Option, type Command } from 'commander';
import { counted } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { refuseUnwritable } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { generalise } from './generalise.ts';

interface PrepareFlags extends StoreOptions {
  count?: number;
  focus?: string;
  transcript?: string;
  update?: string;
  generalise?: true | string[];
  concurrency: number;
  yes?: boolean;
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
    .addOption(
      new Option(
        '--generalise [ids...]',
        'give these scripted scenarios, or all, a simulated customer instead',
      ).conflicts(['count', 'transcript', 'update']),
    )
    .option('--concurrency <number>', 'scenarios generalised at once', wholeNumber(1), 8)
    .option('-y, --yes', 'accept every draft')
    .addOption(dataDirOption())
    .addHelpText(
      'after',
      example(
        'greenroom prepare suite.yaml --focus "late deliveries"',
        'greenroom prepare suite.yaml --transcript chat.txt',
        'greenroom prepare imported.yaml --generalise --yes',
      ),
    )
    .action(prepare);
}

/** Shows a draft, and asks about it on standard input. */
function asker({ yes }: PrepareFlags) {
  let answers: AsyncIterator<string, undefined> | undefined;
  return async (scenario: object, question?: string): Promise<boolean> => {
    console.log(printable((await loadWriter()).suiteText([scenario])));
    if (yes || !question) return true;
    process.stderr.write(`${question} [y/N] `);
    answers ??= createInterface({ input: process.stdin })[Symbol.asyncIterator]();
    return /^y(es)?$/i.test((await answers.next()).value?.trim() ?? '');
  };
}

async function prepare(file: string, flags: PrepareFlags): Promise<void> {
  const { count, focus, update, concurrency } = flags;
  const suiteFile = await readSuiteFile(file, process.env);
  const accepts = asker(flags);
  if (flags.generalise) {
    const ids = flags.generalise === true ? [] : flags.generalise;
    return connected(flags, ({ client }) => generalise(client, suiteFile, { ids, focus, concurrency, accepts }));
  }

  const { suite, placeToEdit } = suiteFile;
  const index = contentsOf(suite).scenarios.findIndex(({ id }) => id === update);
  const target = index < 0 ? { file, index: undefined } : placeToEdit(index);
  if (target) refuseUnwritable(target.file);
  const transcript = flags.transcript && (await readText(flags.transcript));
  const { drafts, notes, usage } = await connected(flags, ({ client }) =>
    body(client.POST('/v1/drafts', { body: { suite, count, focus, transcript, update } })),
  );
  for (const note of notes) console.error(printable(`Note: ${note}`));

  const { textWithScenario } = await loadWriter();
  const question = target && `${update === undefined ? 'Add this to' : 'Replace the scenario in'} ${target.file}?`;
  let accepted = 0;
  for (const { scenario } of drafts) {
    if (!(await accepts(scenario, question))) continue;
    if (!target) {
      console.error('The scenario is made from defaults or a table, so copy what you want of this draft yourself.');
      continue;
    }
    await writeOutput(target.file, await textWithScenario(target.file, scenario, target.index));
    accepted++;
  }
  console.error(
    `\nAccepted ${accepted} of ${counted(drafts.length, 'draft')}. Drafting took ${counted(usage.input + usage.output, 'token')}.`,
  );
}
