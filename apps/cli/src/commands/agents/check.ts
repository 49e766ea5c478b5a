import type { Command } from 'commander';
import { connectionProblems, modelsNeededBy, planScenarios, type Models } from '@greenroom/definitions';
import { within } from '@greenroom/errors';
import { printable } from '@greenroom/reports';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { readSuiteFile } from '@greenroom/suite-file';
import { gapInWords } from '@greenroom/wording';
import { EXIT } from '../../exit-code.ts';
import { example } from '../../help.ts';
import { stepLine } from '../runs/conversation-text.ts';
import { dim, mark, oneLine } from '../runs/terminal.ts';
import { withAgent, withAgentOptions, type AgentFlags } from './with-agent.ts';

export function addCheckCommand(program: Command): void {
  withAgentOptions(program.command('check'))
    .description("send a suite's agent one message, try its customer and judge models, and say what is wrong")
    .option('--agent-only', 'do not try the models')
    .addHelpText('after', example('greenroom check suite.yaml'))
    .action(check);
}

async function check(file: string, flags: AgentFlags & { agentOnly?: boolean }): Promise<void> {
  const suiteFile = await readSuiteFile(file, process.env);
  // Saving would refuse these as bad input, but to find them is what this command is for.
  const mistakes = within(['agent'], connectionProblems(suiteFile.suite.agent));
  if (mistakes.length) {
    console.log(`${mark('failed')} ${printable(suiteFile.locate(mistakes).message)}`);
    process.exitCode = EXIT.failed;
    return;
  }
  await withAgent(suiteFile, flags, async ({ client, suite, suiteId, agentId, options }) => {
    const results = [await checkAgent(client, agentId, options)];
    const roles = new Set(flags.agentOnly ? [] : planScenarios(suite).flatMap(modelsNeededBy));
    for (const role of [...roles].sort()) results.push(await checkModel(client, suiteId, role));
    process.exitCode = results.every(Boolean) ? EXIT.passed : EXIT.failed;
  });
}

async function checkAgent(client: Greenroom, agentId: string, options: Schemas['ChatOptions']): Promise<boolean> {
  const request = { params: { path: { agentId } }, body: options };
  const {
    ok,
    problem = '',
    warnings,
    gaps,
    transcript,
    tracesArrive,
  } = await body(client.POST('/v1/agents/{agentId}/check', request));
  const verdict = ok ? `${mark('passed')} The agent answers.` : `${mark('failed')} ${oneLine(problem, 1000)}`;
  const traces = tracesArrive ? [`${mark('passed')} Its traces arrive.`] : [];
  const otherGaps = gaps.filter(({ message }) => message !== problem).map(gapInWords);
  const notes = [...otherGaps, ...warnings].map((note) => `${mark('unresolved')} ${oneLine(note, 1000)}`);
  console.log([...transcript.map(stepLine), '', verdict, ...traces, ...notes].join('\n'));
  return ok;
}

async function checkModel(client: Greenroom, suiteId: string, role: keyof Models): Promise<boolean> {
  const { model, ok, summary, mistakes } = await body(
    client.POST(`/v1/suites/{suiteId}/models/${role}/check`, { params: { path: { suiteId } } }),
  );
  // A missing model is only a warning here: people often check their agent first, and `run` will insist on one.
  const isUndecided = !model || (ok && mistakes.length > 0);
  const outcome = isUndecided ? 'unresolved' : ok ? 'passed' : 'failed';
  console.log(`${mark(outcome)} ${oneLine(summary, 1000)}${model ? dim(` (${oneLine(model)})`) : ''}`);
  for (const mistake of mistakes) console.log(dim(`    - ${oneLine(mistake, 300)}`));
  return outcome !== 'failed';
}
