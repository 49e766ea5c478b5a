import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { EXIT } from '../../exit-code.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export function addRebuildCommand(program: Command): void {
  program
    .command('rebuild')
    .description('make the read models again from the log, while the old ones are served')
    .option('--tenant <id>', "as the operator, rebuild this tenant's; default: your own")
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom rebuild'))
    .action(rebuild);
}

const rebuild = ({ tenant: tenantId, ...options }: StoreOptions & { tenant?: string }) =>
  connected(options, async ({ client }) => {
    const { runs, failed } = await body(
      tenantId
        ? client.POST('/v1/tenants/{tenantId}/rebuild', { params: { path: { tenantId } } })
        : client.POST('/v1/rebuild'),
    );
    console.log(`Rebuilt the read models from the log: ${counted(runs, 'run')}.`);
    if (!failed.length) return;
    console.error(`These runs could not be rebuilt, and the server's log says why: ${failed.join(', ')}`);
    process.exitCode = EXIT.unresolved;
  });
