import type { Command } from 'commander';
import { asStored, onDay, today, type Scenario, type Suite } from '@greenroom/definitions';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import type { SuiteFile } from '@greenroom/suite-file';
import { playing } from '../../agent-server/playing.ts';
import { dataDirOption, wholeNumber, type StoreOptions } from '../../options.ts';
import { pushFile } from '../catalog/push-file.ts';

export interface AgentFlags extends StoreOptions {
  agentVersion?: number;
  scenario?: string;
}

export const withAgentOptions = (command: Command): Command =>
  command
    .argument('<file>', 'a YAML or JSON suite')
    .option('--agent-version <number>', "a published version instead of the file's agent", wholeNumber(1))
    .option('--scenario <id>', "use this scenario's context, channel, state and tool responses")
    .addOption(dataDirOption());

interface Target {
  client: Greenroom;
  suite: Suite;
  suiteId: string;
  agentId: string;
  options: Schemas['ChatOptions'];
}

/** Saves the suite file, as `run` does, and gives its agent to the work. */
export async function withAgent(
  suiteFile: SuiteFile,
  flags: AgentFlags,
  work: (target: Target) => Promise<void>,
): Promise<void> {
  await playing(flags, suiteFile, async ({ client }, startAgent) => {
    const { id: suiteId } = await pushFile(client, suiteFile);
    const { id: agentId } = await body(client.GET('/v1/suites/{suiteId}/agent', { params: { path: { suiteId } } }));
    const scenarioId = flags.scenario;
    const saved = scenarioId
      ? await body(
          client.GET('/v1/suites/{suiteId}/scenarios/{scenarioId}', { params: { path: { suiteId, scenarioId } } }),
        )
      : undefined;
    const { context, toolResponses, channels, state } = saved
      ? onDay(asStored(saved.scenario as Scenario), today())
      : ({} as Scenario);
    await startAgent();
    await work({
      client,
      suite: suiteFile.suite,
      suiteId,
      agentId,
      options: { version: flags.agentVersion, channel: channels?.[0], context, toolResponses, suiteId, state },
    });
  });
}
