import type { Command } from 'commander';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { counted, oneLine } from '../runs/wording.ts';
import { findSuite, SUITE_ARGUMENT } from './find-suite.ts';

export function addPointCommands(program: Command): void {
  const point = program.command('point').description('save and inspect comparison points');
  point
    .command('save')
    .description("keep the agent's version and the plan as they are now; it runs nothing")
    .argument(...SUITE_ARGUMENT)
    .argument('<name>', "the point's name")
    .option('--agent-version <number>', 'a published version instead of the draft', wholeNumber(1))
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom point save "Shoe shop" "Before the new prompt"'))
    .action(save);
  point
    .command('list')
    .description("list a suite's latest comparison points")
    .argument(...SUITE_ARGUMENT)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom point list "Shoe shop"'))
    .action(list);
  point
    .command('diff')
    .description("show how today's plan differs from a point's")
    .argument(...SUITE_ARGUMENT)
    .argument('<point>', "the point's number")
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom point diff "Shoe shop" 1'))
    .action(diff);
}

const inSuite = <T>(
  nameOrId: string,
  flags: StoreOptions,
  call: (client: Greenroom, suiteId: string) => Promise<{ data?: T }>,
) => connected(flags, async ({ client }) => body(call(client, (await findSuite(client, nameOrId)).id)));

function described({ id, name, version, scenarioCount, savedAt }: Schemas['ComparisonPoint']): string {
  const agent = version.number ? `version ${version.number}` : 'the draft';
  return `Point ${id}: ${oneLine(name)} (${agent}, ${counted(scenarioCount, 'scenario')}, saved ${savedAt})`;
}

async function save(suite: string, name: string, flags: StoreOptions & { agentVersion?: number }): Promise<void> {
  const point = await inSuite(suite, flags, (client, suiteId) =>
    client.POST('/v1/suites/{suiteId}/points', {
      params: { path: { suiteId } },
      body: { name, version: flags.agentVersion },
    }),
  );
  console.log(described(point));
}

async function list(suite: string, flags: StoreOptions): Promise<void> {
  const { items } = await inSuite(suite, flags, (client, suiteId) =>
    client.GET('/v1/suites/{suiteId}/points', { params: { path: { suiteId }, query: { limit: 1000 } } }),
  );
  for (const point of items) console.log(described(point));
  if (!items.length) console.error('No points. Save one with `greenroom point save`.');
}

async function diff(suite: string, pointId: string, flags: StoreOptions): Promise<void> {
  const difference = await inSuite(suite, flags, (client, suiteId) =>
    client.GET('/v1/suites/{suiteId}/points/{pointId}/difference', { params: { path: { suiteId, pointId } } }),
  );
  for (const kind of ['added', 'removed', 'changed'] as const) {
    for (const { id, fields } of difference[kind])
      console.log(`${kind.padEnd(8)} ${oneLine(id)}${fields ? ` (${fields.join(', ')})` : ''}`);
  }
  console.log(`${counted(difference.unchanged, 'scenario')} unchanged.`);
}
