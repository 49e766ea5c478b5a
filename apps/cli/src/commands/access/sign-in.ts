import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addSignInCommand(program: Command): void {
  program
    .command('sign-in')
    .description('print a link that opens the web workspace for 12 hours')
    .option('--overview', "for the operator: also open the page of every tenant's runs")
    .addOption(dataDirOption())
    .addHelpText('after', example('GREENROOM_URL=https://greenroom.example.com greenroom sign-in'))
    .action(({ overview, ...options }: StoreOptions & { overview?: boolean }) =>
      connected(options, async ({ client, isRemote }) => {
        if (!isRemote)
          throw new Refusal('invalid', 'No server is running. Start `greenroom serve`, or set GREENROOM_URL.');
        console.log((await body(client.POST('/v1/sign-in-links', { params: { query: { overview } } }))).url);
      }),
    );
}
