import { text } from 'node:stream/consumers';
import { Refusal } from '@greenroom/errors';
import { printable } from '@greenroom/reports';
import { body, items } from '@greenroom/sdk';
import type { Command } from 'commander';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

const EXAMPLE = 'printenv SHOP_KEY | greenroom secrets set shop --url https://agent.example.com';

export function addSecretsCommand(program: Command): void {
  const secrets = program
    .command('secrets')
    .description('manage the keys that suites refer to as secret:NAME')
    .addHelpText('after', example(EXAMPLE));

  secrets
    .command('list')
    .description('list their names and addresses, never their values')
    .addOption(dataDirOption())
    .action((options: StoreOptions) =>
      connected(options, async ({ client }) => {
        const all = items((cursor) => client.GET('/v1/secrets', { params: { query: { cursor } } }));
        for await (const { reference, origin } of all) console.log(printable(`${reference}  ${origin}`));
      }),
    );

  secrets
    .command('set <name>')
    .description('save or replace a value, read from standard input')
    .requiredOption('--url <address>', 'the only origin that it may be sent to')
    .addOption(dataDirOption())
    .action(async (name: string, { url, ...options }: StoreOptions & { url: string }) => {
      const value = process.stdin.isTTY ? '' : (await text(process.stdin)).trim();
      if (!value) throw new Refusal('invalid', `Pipe the value in, so that no shell history holds it:\n  ${EXAMPLE}`);
      await connected(options, async ({ client }) => {
        const saved = await body(
          client.PUT('/v1/secrets/{name}', { params: { path: { name } }, body: { url, value } }),
        );
        console.log(`Saved for ${saved.origin}. Refer to it as ${saved.reference}`);
      });
    });

  secrets
    .command('delete <name>')
    .description('delete a secret')
    .addOption(dataDirOption())
    .action((name: string, options: StoreOptions) =>
      connected(options, async ({ client }) => {
        await client.DELETE('/v1/secrets/{name}', { params: { path: { name } } });
      }),
    );
}
