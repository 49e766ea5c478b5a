import { printable } from '@greenroom/reports';
import { Option, type Command } from 'commander';
import { body, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addKeysCommand(program: Command): void {
  const keys = program
    .command('keys')
    .description("manage your tenant's API keys")
    .addHelpText('after', example('greenroom keys create CI --role write'));

  keys
    .command('list')
    .description('list the keys in force')
    .addOption(dataDirOption())
    .action((options: StoreOptions) =>
      connected(options, async ({ client }) => {
        for (const { id, role, createdAt, name } of (await body(client.GET('/v1/keys'))).items) {
          console.log(printable(`${id}  ${role.padEnd(8)}  ${createdAt}  ${name}`));
        }
      }),
    );

  keys
    .command('create <name>')
    .description('make a key and print it, this once')
    .addOption(
      new Option('--role <role>', 'what it may do').choices(['read', 'write', 'admin', 'traces']).default('read'),
    )
    .addOption(dataDirOption())
    .action((name: string, options: StoreOptions & Pick<Schemas['NewKey'], 'role'>) =>
      connected(options, async ({ client }) => {
        console.log((await body(client.POST('/v1/keys', { body: { name, role: options.role } }))).key);
      }),
    );

  keys
    .command('revoke <id>')
    .description('end a key, and the tokens that it made')
    .addOption(dataDirOption())
    .action((keyId: string, options: StoreOptions) =>
      connected(options, async ({ client }) => {
        await client.DELETE('/v1/keys/{keyId}', { params: { path: { keyId } } });
      }),
    );
}
