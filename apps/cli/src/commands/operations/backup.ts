import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { saveAtomically } from '../../download.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addBackupCommand(program: Command): void {
  program
    .command('backup')
    .description("copy an embedded installation's database, even while it serves")
    .requiredOption('--out <file>', 'a new file; to restore, name it greenroom.db in an empty data folder')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom backup --out monday.db'))
    .action(backUp);
}

async function backUp({ out, ...options }: StoreOptions & { out: string }): Promise<void> {
  if (existsSync(out)) throw new Refusal('invalid', `${out} exists. A back-up never replaces a file.`);
  if (!existsSync(dirname(out))) throw new Refusal('invalid', `There is no folder ${dirname(out)}.`);
  // A mistyped folder would otherwise be made, and backed up empty.
  if (!process.env.GREENROOM_URL && !existsSync(options.dataDir))
    throw new Refusal('invalid', `There is no data folder ${options.dataDir}. Check --data-dir.`);

  await connected(options, async ({ client }) => {
    const bytes = await body(client.GET('/v1/backup', { parseAs: 'stream' }));
    await saveAtomically(bytes!, out, 0o600);
  });
  console.log(`Wrote ${out}. The master key is not in it, and saved secrets need that key: keep a copy apart.`);
}
