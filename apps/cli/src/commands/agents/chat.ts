import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { body, type Schemas } from '@greenroom/sdk';
import { readSuiteFile } from '@greenroom/suite-file';
import { END_REASONS, gapInWords } from '@greenroom/wording';
import { EXIT } from '../../exit-code.ts';
import { newFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { example } from '../../help.ts';
import { stepLine } from '../runs/conversation-text.ts';
import { oneLine } from '../runs/terminal.ts';
import { withAgent, withAgentOptions, type AgentFlags } from './with-agent.ts';

export function addChatCommand(program: Command): void {
  withAgentOptions(program.command('chat'))
    .description("talk with a suite's agent, one message a line, over the connection that tests use")
    .option(
      '--save <file>',
      'write the chat to a new file as a scenario, to be given criteria and added to the suite',
      newFile,
    )
    .addHelpText('after', example('greenroom chat suite.yaml --scenario wrong-size --save scenario.yaml'))
    .action(chat);
}

async function save(scenario: Schemas['Scenario'], file: string): Promise<void> {
  const { stringify } = await import('yaml');
  const text = stringify([scenario]);
  await writeOutput(file, text, { replace: false }).catch((error: Error) => {
    throw new Refusal('invalid', `The scenario was not saved: ${error.message}\n\n${text}`);
  });
  console.error(`Saved ${file}. Give the scenario criteria, and add it to the suite's \`scenarios\`.`);
}

async function chat(file: string, flags: AgentFlags & { save?: string }): Promise<void> {
  await withAgent(await readSuiteFile(file, process.env), flags, async ({ client, agentId, options }) => {
    let [shown, gapsShown] = [0, 0];
    const show = (latest: Schemas['Chat']) => {
      for (const step of latest.transcript.slice(shown)) if (step.role !== 'customer') console.log(stepLine(step));
      for (const gap of latest.gaps.slice(gapsShown)) console.error(oneLine(gapInWords(gap), 1000));
      [shown, gapsShown] = [latest.transcript.length, latest.gaps.length];
      return latest;
    };
    let latest = show(
      await body(client.POST('/v1/agents/{agentId}/chats', { params: { path: { agentId } }, body: options })),
    );
    const params = { path: { agentId, chatId: latest.id } };
    if (process.stdin.isTTY) console.error('Type a message. Ctrl-D ends the chat.');
    for await (const text of latest.endReason ? [] : createInterface({ input: process.stdin })) {
      if (!text.trim()) continue;
      latest = show(
        await body(client.POST('/v1/agents/{agentId}/chats/{chatId}/messages', { params, body: { text } })),
      );
      if (latest.endReason) break;
    }
    if (latest.endReason)
      console.error(oneLine(latest.fault?.message ?? `The chat ended: ${END_REASONS[latest.endReason]}.`, 1000));
    if (latest.fault) process.exitCode = EXIT.unresolved;
    if (flags.save && latest.scenario) await save(latest.scenario, flags.save);
  });
}
