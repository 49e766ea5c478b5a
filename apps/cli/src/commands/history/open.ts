import { readFile, stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { EXPORT_MEDIA_TYPE, MAX_OPENED_BYTES } from '@greenroom/audit';
import { Refusal } from '@greenroom/errors';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { printSummary } from '../runs/summary.ts';
import { partlyCheckedLines } from '../runs/terminal.ts';
import { keyOption, signerLine, unreadable, verifyFile } from './export-file.ts';

export function addOpenCommand(program: Command): void {
  program
    .command('open')
    .description('verify an export, and keep its run here to read, replay and compare with')
    .argument('<file>', 'made by `greenroom export`')
    .addOption(keyOption())
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom open run.jsonl --key greenroom.pub'))
    .action(open);
}

async function open(file: string, options: StoreOptions & { key?: string }): Promise<void> {
  const { key } = options;
  // Checked here first, so that a bad file does not even make a data folder.
  const verified = await verifyFile(file, { key });
  await connected(options, async ({ client }) => {
    const run = await openFile(client, file, key);
    console.log([`Opened run ${run.id}. ${signerLine(verified, key)}`, ...partlyCheckedLines(verified)].join('\n'));
    await printSummary(client, run);
  });
}

/** Uploads an export for the server to verify and keep, and returns its run. Opening it again changes nothing. */
export async function openFile(client: Greenroom, file: string, key?: string): Promise<Schemas['Run']> {
  const refuse = (error: unknown) => Promise.reject(unreadable(file, error));
  if ((await stat(file).catch(refuse)).size > MAX_OPENED_BYTES) {
    const limit = `${MAX_OPENED_BYTES / 2 ** 20} MiB`;
    throw new Refusal('too_large', `An export of over ${limit} cannot be opened. \`greenroom verify\` reads any size.`);
  }
  const bytes = await readFile(file).catch(refuse);
  const request = { params: { query: { key } }, headers: { 'content-type': EXPORT_MEDIA_TYPE } };
  return body(client.POST('/v1/exports', { ...request, body: '', bodySerializer: () => bytes }));
}
