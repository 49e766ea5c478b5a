import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { EXIT } from '../../exit-code.ts';
import { example } from '../../help.ts';
import { stepLine } from '../runs/conversation-text.ts';
import { mark, oneLine } from '../runs/wording.ts';
import { withAgent, withAgentOptions, type AgentFlags } from './with-agent.ts';

export function addCheckCommand(program: Command): void {
  withAgentOptions(program.command('check'))
    .description("send a suite's agent one message, and say what is wrong with the connection")
    .addHelpText('after', example('greenroom check suite.yaml'))
    .action(check);
}

function check(file: string, flags: AgentFlags): Promise<void> {
  return withAgent(file, flags, async ({ client, agentId, options }) => {
    const {
      ok,
      problem = '',
      warnings,
      transcript,
    } = await body(client.POST('/v1/agents/{agentId}/check', { params: { path: { agentId } }, body: options }));
    const verdict = ok ? `${mark('passed')} The agent answers.` : `${mark('failed')} ${oneLine(problem, 1000)}`;
    const notes = warnings.map((warning) => `${mark('unresolved')} ${oneLine(warning, 1000)}`);
    console.log([...transcript.map(stepLine), '', verdict, ...notes].join('\n'));
    process.exitCode = ok ? EXIT.passed : EXIT.failed;
  });
}
