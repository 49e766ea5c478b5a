import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { outputFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { findRun, RUN_ARGUMENT } from '../runs/find-run.ts';

export function addExportCommands(program: Command): void {
  program
    .command('export')
    .description('write a finished run as one signed file')
    .argument('<run>', RUN_ARGUMENT)
    .requiredOption('--out <file>', 'where to write it', outputFile)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom export latest --out run.jsonl'))
    .action(exportRun);

  program
    .command('signing-key')
    .description("print the public key that checks this installation's exports")
    .option('--all', 'also print the keys that it had before, one to a line')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom signing-key > greenroom.pub'))
    .action(printKey);
}

const exportRun = (run: string, options: StoreOptions & { out: string }) =>
  connected(options, async ({ client }) => {
    const { id: runId } = await findRun(client, run);
    const bytes = await body(client.GET('/v1/runs/{runId}/export', { params: { path: { runId } }, parseAs: 'stream' }));
    await writeOutput(options.out, bytes!);
    console.error(`Exported run ${runId}. Check it:  greenroom verify ${options.out}`);
  });

const printKey = (options: StoreOptions & { all?: boolean }) =>
  connected(options, async ({ client }) => {
    const present = await body(client.GET('/v1/signing-key'));
    for (const { publicKey } of [present, ...(options.all ? present.earlier : [])]) console.log(publicKey);
  });
