import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_CONCURRENCY, RunOptions } from '@greenroom/contracts';
import { Refusal, validated } from '@greenroom/documents';
import { body, GreenroomError } from '@greenroom/sdk';
import { readSuiteFile } from '@greenroom/suite-file';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { collect, wholeNumber } from '../../options.ts';
import { preflight } from './preflight.ts';
import { withReportOptions, type ReportOptions } from './report-options.ts';
import { seeThrough } from './see-through.ts';
import { counted, dim, oneLine, spendOf } from './wording.ts';

interface RunFlags extends ReportOptions {
  scenario?: string[];
  group?: string[];
  lastFailed?: boolean;
  agentVersion?: number;
  full?: boolean;
  repeat?: number;
  concurrency?: number;
  label?: Record<string, string>;
  maxTokens?: number;
  maxCost?: number;
  estimate?: boolean;
  detach?: boolean;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('save a suite file and run its scenarios')
    .argument('<file>', 'a YAML or JSON suite')
    .option('--scenario <id>', 'run this scenario; repeatable', collect)
    .option('--group <name>', 'run this group; repeatable', collect)
    .option('--last-failed', "run the scenarios that did not pass in the suite's last run")
    .option('--agent-version <number>', "check a published version instead of the file's agent", wholeNumber(1))
    .option('--full', 'play a calm, a frustrated, a confused and a hurried customer')
    .option('--repeat <times>', 'play each conversation this many times', wholeNumber(1))
    .option('--concurrency <number>', `attempts under way at once (default: ${DEFAULT_CONCURRENCY})`, wholeNumber(1))
    .option('--label <name=value>', 'label the run; repeatable', labels)
    .option('--max-tokens <number>', 'stop once this many tokens are spent', wholeNumber(1))
    .option('--max-cost <dollars>', 'stop once this much is spent; needs prices', Number)
    .option('--estimate', 'print the count and the estimate, and run nothing')
    .option('--detach', "on a server: print the run's id and leave it running");
  withReportOptions(command)
    .addHelpText(
      'after',
      example('greenroom run suite.yaml', 'greenroom run suite.yaml --group Refunds --full --json report.json'),
    )
    .action(run);
}

export function labels(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name]: value ?? '' };
}

function optionsOf(flags: RunFlags): RunOptions {
  const { lastFailed, full, concurrency, maxTokens: tokens, maxCost: usd } = flags;
  return validated(RunOptions, {
    scenarios: flags.scenario,
    groups: flags.group,
    version: flags.agentVersion,
    repetitions: flags.repeat,
    labels: flags.label,
    budget: tokens === undefined && usd === undefined ? undefined : { tokens, usd },
    lastFailed,
    full,
    concurrency,
  });
}

async function run(file: string, flags: RunFlags): Promise<void> {
  const options = optionsOf(flags);
  const { suite, locate } = await readSuiteFile(file, process.env);
  const problems = preflight(suite, options, process.env);
  if (problems.length) throw locate(problems);

  await connected(flags, async (connection) => {
    const { client } = connection;
    if (flags.detach && !connection.isRemote)
      throw new Refusal('invalid', '--detach needs a server. Set GREENROOM_URL.');
    const { id: suiteId, revision } = await body(client.PUT('/v1/suites', { body: suite })).catch((error: unknown) => {
      throw error instanceof GreenroomError && error.problems.length ? locate(error.problems) : error;
    });

    const request = { params: { path: { suiteId } }, body: { ...options, revision } };
    const estimate = await body(client.POST('/v1/suites/{suiteId}/estimate', request));
    const size = `${oneLine(suite.name)}: ${counted(estimate.conversations, 'conversation')} from ${counted(estimate.scenarios, 'scenario')}`;
    const forecast = `${size}\n${dim(`Rough estimate. ${spendOf(estimate)}`)}`;
    if (flags.estimate) return console.log(forecast);
    console.error(forecast);

    const started = await body(client.POST('/v1/suites/{suiteId}/runs', request));
    if (flags.detach) return console.log(started.id);
    await seeThrough(connection, started, flags);
  });
}
