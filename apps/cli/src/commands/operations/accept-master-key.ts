import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addAcceptMasterKeyCommand(program: Command): void {
  program
    .command('accept-master-key')
    .description('carry on with a new master key after the old one was lost')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom accept-master-key'))
    .action(accept);
}

async function accept({ dataDir }: StoreOptions): Promise<void> {
  const { GREENROOM_URL, GREENROOM_MONGODB_URL } = process.env;
  if (GREENROOM_URL)
    throw new Refusal(
      'invalid',
      "This opens the store itself. Run it with the server's settings, and no GREENROOM_URL.",
    );
  if (!GREENROOM_MONGODB_URL && !existsSync(dataDir))
    throw new Refusal('invalid', `There is no data folder ${dataDir}. Check --data-dir.`);
  await (await import('../../server/open-platform.ts')).changeMasterKey(dataDir);
  console.log(
    'The master key is accepted. If it is a new one, push each suite file and set each secret again, create webhooks\n' +
      'and embed tokens anew, and hand out the new `greenroom signing-key`.',
  );
}
