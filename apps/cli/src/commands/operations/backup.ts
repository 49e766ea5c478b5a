import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { connected, refuseMissingFolder } from '../../connect.ts';
import { newFile } from '../../files/outputs.ts';
import { isStream, writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addBackupCommand(program: Command): void {
  program
    .command('backup')
    .description("copy an embedded installation's database, even while it serves")
    .requiredOption('--out <file>', 'a new file; to restore, name it greenroom.db in an empty data folder', newFile)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom backup --out monday.db'))
    .action(backUp);
}

async function backUp({ out, ...options }: StoreOptions & { out: string }): Promise<void> {
  refuseMissingFolder(options);
  await connected(options, async ({ client }) => {
    const bytes = await body(client.GET('/v1/backup', { parseAs: 'stream' }));
    await writeOutput(out, bytes!, { replace: false, mode: 0o600 });
  });
  // The note must not end up in a back-up that is piped.
  const print = isStream(out) ? console.error : console.log;
  print(`Wrote ${out}. The master key is not in it, and saved secrets need that key: keep a copy apart.`);
}
