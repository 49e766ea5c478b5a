import type { Command } from 'commander';
import { everyPage } from '@greenroom/contracts';
import { body, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { oneLine } from '../runs/terminal.ts';

interface HistoryOptions extends StoreOptions {
  from?: string;
  to?: string;
  tenant?: string;
  json?: boolean;
}

export function addHistoryCommand(program: Command): void {
  program
    .command('history')
    .description('list who changed, exported or erased what, newest first')
    .option('--from <date>', 'the first day, in UTC, or the earliest time')
    .option('--to <date>', 'the last day, in UTC, or the latest time')
    .option('--tenant <id>', "another tenant's, for the operator")
    .option('--json', 'print JSON Lines')
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom history --from 2027-01-01 --to 2027-01-31'))
    .action(list);
}

const list = ({ from, to, tenant: tenantId, json, ...options }: HistoryOptions) =>
  connected(options, async ({ client }) => {
    const read = (cursor?: string) => {
      const query = { from, to, cursor, limit: 1000 };
      return tenantId
        ? body(client.GET('/v1/tenants/{tenantId}/history', { params: { path: { tenantId }, query } }))
        : body(client.GET('/v1/history', { params: { query } }));
    };
    for await (const page of everyPage(read))
      for (const entry of page) console.log(json ? JSON.stringify(entry) : lineOf(entry));
  });

const named = (id: string, name?: string) => (name ? `${name} (${id})` : id);

function lineOf({ time, actor, actorName, kind, subject, name, actions, details }: Schemas['HistoryEntry']): string {
  const parts = [time, named(actor, actorName), `${kind} ${named(subject, name)}`, actions.join(', ')];
  return [...parts, ...(details ? [JSON.stringify(details)] : [])].map((part) => oneLine(part, 300)).join('  ');
}
