import { printable } from '@greenroom/reports';
import { Option, type Command } from 'commander';
import { body, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

type KeyOptions = StoreOptions & { tenant?: string };

const tenantOption = () => new Option('--tenant <id>', "another tenant's, for the operator");

export function addKeysCommand(program: Command): void {
  const keys = program
    .command('keys')
    .description("manage your tenant's API keys")
    .addHelpText('after', example('greenroom keys create CI --role write'));

  keys
    .command('list')
    .description('list the keys in force')
    .addOption(tenantOption())
    .addOption(dataDirOption())
    .action(({ tenant: tenantId, ...options }: KeyOptions) =>
      connected(options, async ({ client }) => {
        const { items } = await (tenantId === undefined
          ? body(client.GET('/v1/keys'))
          : body(client.GET('/v1/tenants/{tenantId}/keys', { params: { path: { tenantId } } })));
        for (const { id, role, createdAt, name } of items) {
          console.log(printable(`${id}  ${role.padEnd(8)}  ${createdAt}  ${name}`));
        }
      }),
    );

  keys
    .command('create <name>')
    .description('make a key and print it, this once')
    .addOption(
      new Option('--role <role>', 'what it may do')
        .choices(['read', 'write', 'admin', 'traces', 'operator'])
        .default('read'),
    )
    .addOption(tenantOption())
    .addOption(dataDirOption())
    .action((name: string, { tenant: tenantId, role, ...options }: KeyOptions & Pick<Schemas['NewKey'], 'role'>) =>
      connected(options, async ({ client }) => {
        const request = { body: { name, role } };
        const { key } = await (tenantId === undefined
          ? body(client.POST('/v1/keys', request))
          : body(client.POST('/v1/tenants/{tenantId}/keys', { ...request, params: { path: { tenantId } } })));
        console.log(key);
      }),
    );

  keys
    .command('revoke <id>')
    .description('end a key, and the tokens that it made')
    .addOption(tenantOption())
    .addOption(dataDirOption())
    .action((keyId: string, { tenant: tenantId, ...options }: KeyOptions) =>
      connected(options, async ({ client }) => {
        await (tenantId === undefined
          ? client.DELETE('/v1/keys/{keyId}', { params: { path: { keyId } } })
          : client.DELETE('/v1/tenants/{tenantId}/keys/{keyId}', { params: { path: { tenantId, keyId } } }));
      }),
    );
}
