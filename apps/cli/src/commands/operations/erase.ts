import type { Command } from 'commander';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { counted } from '@greenroom/wording';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

interface Erasable {
  about: string;
  /** What each argument is the id of, with an example. */
  ids: Record<string, string>;
  erase(client: Greenroom, id: string, innerId: string): Promise<Schemas['RunErasure'] & { runs?: string[] }>;
}

const ID = '0mxk3v1a2c41d09e7b2';
const SUITE = 'shop-5e1f03aa';
const AGENT = 'shop-5e1f03aa-agent';

// Erasure cannot be undone, so it takes an explicit id and never `latest` or a name.
const ERASABLE: Record<string, Erasable> = {
  run: {
    about: 'remove a run with all its events and results',
    ids: { run: ID },
    erase: (client, runId) => body(client.DELETE('/v1/runs/{runId}', { params: { path: { runId } } })),
  },
  scenario: {
    about: 'remove a scenario from every revision, plan and point of its suite',
    ids: { suite: SUITE, scenario: 'late-parcel' },
    erase: (client, suiteId, scenarioId) =>
      body(client.DELETE('/v1/suites/{suiteId}/scenarios/{scenarioId}', { params: { path: { suiteId, scenarioId } } })),
  },
  suite: {
    about: 'remove a suite with its scenarios, world, plans and points',
    ids: { suite: SUITE },
    erase: (client, suiteId) => body(client.DELETE('/v1/suites/{suiteId}', { params: { path: { suiteId } } })),
  },
  agent: {
    about: 'remove an agent with its drafts, versions and chats',
    ids: { agent: AGENT },
    erase: (client, agentId) => body(client.DELETE('/v1/agents/{agentId}', { params: { path: { agentId } } })),
  },
  chat: {
    about: 'remove a chat of the playground',
    ids: { agent: AGENT, chat: ID },
    erase: (client, agentId, chatId) =>
      body(client.DELETE('/v1/agents/{agentId}/chats/{chatId}', { params: { path: { agentId, chatId } } })),
  },
  tenant: {
    about: 'remove a tenant with all its events and results',
    ids: { tenant: ID },
    erase: (client, tenantId) => body(client.DELETE('/v1/tenants/{tenantId}', { params: { path: { tenantId } } })),
  },
};

export function addEraseCommands(program: Command): void {
  const parent = program
    .command('erase')
    .description('remove a run, scenario, suite, agent, chat or tenant for good, leaving a tombstone')
    .addHelpText('after', example(`greenroom erase run ${ID}`));
  for (const [kind, erasable] of Object.entries(ERASABLE)) {
    const command = parent.command(kind).description(erasable.about);
    for (const name of Object.keys(erasable.ids)) command.argument(`<${name}>`, `the ${name}'s id`);
    command
      .addOption(dataDirOption())
      .addHelpText('after', example(`greenroom erase ${kind} ${Object.values(erasable.ids).join(' ')}`))
      .action(() =>
        connected(command.opts<StoreOptions>(), async ({ client }) => {
          const [id = '', innerId = id] = command.args;
          const { erasedAt, forks = [], runs = [] } = await erasable.erase(client, id, innerId);
          console.log(`Erased ${kind} ${innerId} at ${erasedAt}.`);
          for (const { runId } of forks) console.log(`Erased its fork ${runId}.`);
          if (runs.length) console.log(`Its text is still in ${counted(runs.length, 'run')}. To erase that too:`);
          for (const runId of runs) console.log(`  greenroom erase run ${runId}`);
        }),
      );
  }
}
