import { Option, type Command } from 'commander';
import { OUTCOMES, RUN_STATUSES, type Outcome, type RunStatus } from '@greenroom/contracts';
import { printable } from '@greenroom/reports';
import { body, items, type Schemas } from '@greenroom/sdk';
import { passedOf } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';

interface ListOptions extends StoreOptions {
  tenant?: string;
  status?: RunStatus;
  outcome?: Outcome;
  since?: string;
  before?: string;
  idleFor?: string;
  limit: number;
}

function lineOf(run: Schemas['TenantRun']): string {
  const name = `${run.tenantName}: ${run.suiteName}, run ${run.number}`;
  const state = (run.outcome ?? (run.stopReason ? 'stopping' : 'running')).padEnd(10);
  return printable([run.tenantId, run.id, state, run.lastProgressAt, name, passedOf(run.counts, run.total)].join('  '));
}

/** The subcommands of `tenants` that span their runs. */
export function addTenantRunCommands(tenants: Command): void {
  tenants
    .command('runs')
    .description("list every tenant's runs, newest first, with the time of their last progress")
    .option('--tenant <id>', "only this tenant's")
    .addOption(new Option('--status <status>', 'only these').choices(RUN_STATUSES))
    .addOption(new Option('--outcome <outcome>', 'only these').choices(OUTCOMES))
    .option('--since <time>', 'started on or after this day or time')
    .option('--before <time>', 'started before this day or time')
    .option('--idle-for <duration>', 'unfinished, with no progress for this long, such as 10m')
    .option('--limit <number>', 'how many', wholeNumber(1), 50)
    .addOption(dataDirOption())
    .action(({ dataDir, tenant: tenantId, limit, ...filters }: ListOptions) =>
      connected({ dataDir }, async ({ client }) => {
        const page = (cursor?: string) =>
          client.GET('/v1/all-runs', { params: { query: { ...filters, tenantId, cursor } } });
        let shown = 0;
        for await (const run of items(page)) {
          console.log(lineOf(run));
          if (++shown === limit) break;
        }
      }),
    );

  tenants
    .command('cancel <id> <run>')
    .description("cancel a tenant's run, and keep what it has finished")
    .addOption(dataDirOption())
    .action((tenantId: string, runId: string, options: StoreOptions) =>
      connected(options, async ({ client }) => {
        const params = { path: { tenantId, runId } };
        console.log(lineOf(await body(client.POST('/v1/tenants/{tenantId}/runs/{runId}/cancel', { params }))));
      }),
    );

  tenants
    .command('feed')
    .description('print a page of the feed of all runs as JSON, with the cursor of the next')
    .option('--cursor <cursor>', "the last page's `next`")
    .option('--limit <number>', 'how many, up to 1000', wholeNumber(1))
    .addOption(dataDirOption())
    .action(({ dataDir, ...query }: StoreOptions & { cursor?: string; limit?: number }) =>
      connected({ dataDir }, async ({ client }) => {
        console.log(JSON.stringify(await body(client.GET('/v1/feed', { params: { query } }))));
      }),
    );
}
