import type { Command } from 'commander';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

type Erase = (client: Greenroom, id: string) => Promise<Schemas['RunErasure']>;

// Erasure cannot be undone, so it takes an explicit id and never `latest`.
const ERASE: Record<'run' | 'tenant', Erase> = {
  run: (client, runId) => body(client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } })),
  tenant: (client, tenantId) => body(client.DELETE('/v1/tenants/{tenantId}', { params: { path: { tenantId } } })),
};

export function addEraseCommands(program: Command): void {
  const erase = program
    .command('erase')
    .description('remove a run or a tenant for good, leaving a tombstone')
    .addHelpText('after', example('greenroom erase run 0mxk3v1a2c41d09e7b2'));
  for (const [kind, remove] of Object.entries(ERASE)) {
    erase
      .command(kind)
      .description(`remove a ${kind} with all its events and results`)
      .argument('<id>', `the ${kind}'s id`)
      .addOption(dataDirOption())
      .addHelpText('after', example(`greenroom erase ${kind} 0mxk3v1a2c41d09e7b2`))
      .action((id: string, options: StoreOptions) =>
        connected(options, async ({ client }) => {
          const { erasedAt, forks = [] } = await remove(client, id);
          console.log(`Erased ${kind} ${id} at ${erasedAt}.`);
          for (const { runId } of forks) console.log(`Erased its fork ${runId}.`);
        }),
      );
  }
}
