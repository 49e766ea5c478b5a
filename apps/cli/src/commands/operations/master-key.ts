import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { body } from '@greenroom/sdk';
import { MIN_KEY_LENGTH } from '@greenroom/settings';
import { connected, refuseMissingFolder } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addMasterKeyCommands(program: Command): void {
  const rotate = program
    .command('rotate-key')
    .description('replace the signing key or the master key')
    .addHelpText('after', example('greenroom rotate-key signing'));
  rotate
    .command('signing')
    .description('sign with a new key from now on, and print it')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom rotate-key signing'))
    .action(rotateSigning);
  rotate
    .command('master')
    .description('with Greenroom stopped, move to GREENROOM_NEW_MASTER_KEY, or to a new key in the data folder')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom rotate-key master'))
    .action(rotateMaster);

  program
    .command('accept-master-key')
    .description('carry on with a new master key after the old one was lost')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom accept-master-key'))
    .action(accept);
}

function rotateSigning(options: StoreOptions): Promise<void> {
  refuseMissingFolder(options);
  return connected(options, async ({ client }) =>
    console.log((await body(client.POST('/v1/signing-key/rotations'))).publicKey),
  );
}

async function rotateMaster(options: StoreOptions): Promise<void> {
  const given = process.env.GREENROOM_NEW_MASTER_KEY?.trim() || undefined;
  if (given && given.length < MIN_KEY_LENGTH)
    throw new Refusal('invalid', `GREENROOM_NEW_MASTER_KEY needs at least ${MIN_KEY_LENGTH} characters.`);
  const { withStore, rotateMasterKey } = await storeCommands(options);
  await withStore(options.dataDir, (...store) => rotateMasterKey(...store, given));
  const where = process.env.GREENROOM_MASTER_KEY
    ? 'Start every service with the new key as GREENROOM_MASTER_KEY.'
    : `The new key is in ${options.dataDir}/master.key: keep a copy apart from your back-ups.`;
  console.log(
    `The master key is rotated. ${where}\nCreate embed tokens anew, and hand out \`greenroom signing-key --all\`.`,
  );
}

async function accept(options: StoreOptions): Promise<void> {
  const { withStore, acceptMasterKey } = await storeCommands(options);
  await withStore(options.dataDir, acceptMasterKey);
  console.log(
    'The master key is accepted. If it is a new one, push each suite file and set each secret again, create webhooks\n' +
      'and embed tokens anew, and hand out the new `greenroom signing-key`.',
  );
}

/** The server's code is loaded only when it is needed. */
async function storeCommands(options: StoreOptions) {
  if (process.env.GREENROOM_URL)
    throw new Refusal(
      'invalid',
      "This opens the store itself. Run it with the server's settings, and no GREENROOM_URL.",
    );
  refuseMissingFolder(options);
  const [{ withStore }, { acceptMasterKey, rotateMasterKey }] = await Promise.all([
    import('../../server/open-platform.ts'),
    import('../../server/master-key.ts'),
  ]);
  return { withStore, acceptMasterKey, rotateMasterKey };
}
