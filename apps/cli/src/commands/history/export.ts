import { createWriteStream, lstatSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { saveAtomically } from '../../download.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { findRun, RUN_ARGUMENT } from '../runs/find-run.ts';
import { outputFile } from '../runs/report-options.ts';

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
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom signing-key > greenroom.pub'))
    .action(printKey);
}

const exportRun = (run: string, options: StoreOptions & { out: string }) =>
  connected(options, async ({ client }) => {
    const { id: runId } = await findRun(client, run);
    const bytes = await body(client.GET('/v1/runs/{runId}/export', { params: { path: { runId } }, parseAs: 'stream' }));
    await save(bytes!, options.out);
    console.error(`Exported run ${runId}. Check it:  greenroom verify ${options.out}`);
  });

/** Writes straight to a pipe, device or symbolic link, since an atomic rename would replace it with a file. */
async function save(bytes: ReadableStream, file: string): Promise<void> {
  if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false) return pipeline(bytes, createWriteStream(file));
  return saveAtomically(bytes, file);
}

const printKey = (options: StoreOptions) =>
  connected(options, async ({ client }) => console.log((await body(client.GET('/v1/signing-key'))).publicKey));
