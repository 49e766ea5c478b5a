import { printable } from '@greenroom/reports';
import { Option, type Command } from 'commander';
import { LIMITS } from '@greenroom/contracts';
import { body, items, type Schemas } from '@greenroom/sdk';
import { dollars, grouped } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { amount, dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { addTenantRunCommands } from './tenant-runs.ts';

const lineOf = ({ id, name, externalId, suspended }: Schemas['TenantSummary']) =>
  printable([id, name, externalId && `(${externalId})`, suspended && 'suspended'].filter(Boolean).join('  '));

function billOf({ tenantId, name = 'erased', externalId, runs, ...used }: Schemas['TenantBill']): string {
  const costs = `runs: ${runs}, operator's key: ${dollars(used.operatorCost)}, own keys: ${dollars(used.tenantCost)}`;
  const unpriced = used.unpricedTokens ? `, tokens with no price: ${grouped(used.unpricedTokens)}` : '';
  return `${lineOf({ id: tenantId, name, externalId, suspended: false })}  ${costs}${unpriced}`;
}

const change = (tenantId: string, changes: Schemas['TenantChanges'], options: StoreOptions) =>
  connected(options, async ({ client }) => {
    const params = { path: { tenantId } };
    console.log(lineOf(await body(client.PATCH('/v1/tenants/{tenantId}', { params, body: changes }))));
  });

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
        for await (const tenant of all) console.log(lineOf(tenant));
      }),
    );

  tenants
    .command('create <name>')
    .description('make a tenant and print its admin key, this once')
    .option('--external-id <id>', 'your own id for it; a tenant that has this id already is found instead')
    .addOption(dataDirOption())
    .action((name: string, { externalId, ...options }: StoreOptions & { externalId?: string }) =>
      connected(options, async ({ client }) => {
        const request = { body: { name } };
        const { id, apiKey } = await (externalId === undefined
          ? body(client.POST('/v1/tenants', request))
          : body(
              client.PUT('/v1/tenants/by-external-id/{externalId}', { ...request, params: { path: { externalId } } }),
            ));
        console.log(apiKey ? `Tenant ${id}\nGREENROOM_API_KEY=${apiKey}` : `Tenant ${id} exists already.`);
      }),
    );

  tenants
    .command('rename <id> <name>')
    .description('give a tenant another name')
    .addOption(dataDirOption())
    .action((tenantId: string, name: string, options: StoreOptions) => change(tenantId, { name }, options));

  tenants
    .command('suspend <id>')
    .description("refuse a tenant's keys and tokens, and cancel its runs")
    .addOption(dataDirOption())
    .action((tenantId: string, options: StoreOptions) => change(tenantId, { suspended: true }, options));

  tenants
    .command('resume <id>')
    .description('end a suspension')
    .addOption(dataDirOption())
    .action((tenantId: string, options: StoreOptions) => change(tenantId, { suspended: false }, options));

  tenants
    .command('limit <id>')
    .description("set a tenant's limits; any that is left out stays as it is")
    .option('--requests-per-minute <number>', 'at each gateway', wholeNumber(1))
    .option('--streams <number>', 'event streams open at once, at each gateway', wholeNumber(1))
    .option('--concurrency <number>', 'attempts in flight, over all its runs', wholeNumber(1))
    .option('--monthly-tokens <number>', 'tokens in a calendar month', wholeNumber(0))
    .option('--monthly-usd <dollars>', "dollars on the operator's key in a calendar month", amount)
    .addOption(new Option('--reset <limits...>', 'go back to the default').choices(LIMITS))
    .addOption(dataDirOption())
    .action((tenantId: string, { dataDir, ...limits }: StoreOptions & Schemas['LimitChanges']) =>
      connected({ dataDir }, async ({ client }) => {
        const params = { path: { tenantId } };
        const tenant = await body(client.PUT('/v1/tenants/{tenantId}/limits', { params, body: limits }));
        for (const [name, limit] of Object.entries(tenant.limits)) console.log(`${name}: ${limit}`);
      }),
    );

  tenants
    .command('bill')
    .description('show what each tenant used in a month, and whose key paid')
    .option('--month <month>', 'such as 2027-01 (default: this one, in UTC)')
    .option('--json', 'print every line, by day, model and role')
    .addOption(dataDirOption())
    .action(({ month, json, ...options }: StoreOptions & { month?: string; json?: boolean }) =>
      connected(options, async ({ client }) => {
        const bill = await body(client.GET('/v1/bill', { params: { query: { month } } }));
        if (json) return console.log(JSON.stringify(bill));
        if (!bill.tenants.length) console.log(`Nothing was used in ${bill.month}.`);
        for (const tenant of bill.tenants) console.log(billOf(tenant));
      }),
    );

  addTenantRunCommands(tenants);
}
