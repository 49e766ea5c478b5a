import type { Command } from 'commander';
import { ROLES } from '@greenroom/contracts';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addUsageCommand(program: Command): void {
  program
    .command('usage')
    .description('show runs, attempts and tokens by month')
    .option('--tenant <id>', "another tenant's, for the operator")
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom usage'))
    .action(({ tenant: tenantId, ...options }: StoreOptions & { tenant?: string }) =>
      connected(options, async ({ client }) => {
        const { items } = await (tenantId
          ? body(client.GET('/v1/tenants/{tenantId}/usage', { params: { path: { tenantId } } }))
          : body(client.GET('/v1/usage')));
        if (!items.length) console.log('Nothing has been run yet.');
        for (const { month, runs, attempts, usage } of items) {
          console.log(`${month}  runs: ${runs}, attempts: ${attempts}`);
          for (const role of ROLES) {
            const used = usage[role];
            if (used)
              console.log(`  ${role.padEnd(8)}  calls: ${used.calls}, tokens in: ${used.input}, out: ${used.output}`);
          }
        }
      }),
    );
}
