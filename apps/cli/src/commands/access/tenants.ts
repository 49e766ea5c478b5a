import { printable } from '@greenroom/reports';
import type { Command } from 'commander';
import { body, items, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';

export function addTenantsCommand(program: Command): void {
  const tenants = program
    .command('tenants')
    .description('manage tenants, as the operator')
    .addHelpText('after', example('greenroom tenants create "Acme Shoes"'));

  tenants
    .command('list')
    .description('list the tenants')
    .addOption(dataDirOption())
    .action((options: StoreOptions) =>
      connected(options, async ({ client }) => {
        const all = items((cursor) => client.GET('/v1/tenants', { params: { query: { cursor } } }));
        for await (const { id, name } of all) console.log(printable(`${id}  ${name}`));
      }),
    );

  tenants
    .command('create <name>')
    .description('make a tenant and print its admin key, this once')
    .addOption(dataDirOption())
    .action((name: string, options: StoreOptions) =>
      connected(options, async ({ client }) => {
        const { id, apiKey } = await body(client.POST('/v1/tenants', { body: { name } }));
        console.log(`Tenant ${id}\nGREENROOM_API_KEY=${apiKey}`);
      }),
    );

  tenants
    .command('limit <id>')
    .description("set a tenant's limits; any that is left out goes back to its default")
    .option('--requests-per-minute <number>', 'at each gateway', wholeNumber(1))
    .option('--streams <number>', 'event streams open at once, at each gateway', wholeNumber(1))
    .option('--concurrency <number>', 'attempts in flight, over all its runs', wholeNumber(1))
    .option('--monthly-tokens <number>', 'tokens in a calendar month', wholeNumber(0))
    .addOption(dataDirOption())
    .action((tenantId: string, { dataDir, ...limits }: StoreOptions & Schemas['TenantLimits']) =>
      connected({ dataDir }, async ({ client }) => {
        const params = { path: { tenantId } };
        const tenant = await body(client.PUT('/v1/tenants/{tenantId}/limits', { params, body: limits }));
        for (const [name, limit] of Object.entries(tenant.limits)) console.log(`${name}: ${limit}`);
      }),
    );
}
