import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_CONCURRENCY, RunOptions } from '@greenroom/contracts';
import { today } from '@greenroom/definitions';
import type { Schemas } from '@greenroom/sdk';
import { validated } from '@greenroom/validation';
import { counted, mostInWords, spendOf } from '@greenroom/wording';
import { collect, wholeNumber } from '../../options.ts';
import { dim, oneLine } from './terminal.ts';

export interface PlayFlags {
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
  day?: string;
  estimate?: boolean;
}

/** The options of every command that plays a plan. */
export const withPlayOptions = (command: Command): Command =>
  command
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
    .option('--day <date>', 'what {{today}} stands for: `today`, or a day such as 2027-01-31')
    .option('--estimate', 'print the count and the estimate, and run nothing');

export function playOptionsOf(flags: PlayFlags): RunOptions {
  const { full, concurrency, maxTokens: tokens, maxCost: usd } = flags;
  const budget = tokens === undefined && usd === undefined ? undefined : { tokens, usd };
  return validated(RunOptions, {
    scenarios: flags.scenario,
    groups: flags.group,
    lastFailed: flags.lastFailed,
    version: flags.agentVersion,
    repetitions: flags.repeat,
    labels: flags.label,
    full,
    concurrency,
    budget,
    day: flags.day === 'today' ? today() : flags.day,
  });
}

function labels(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as name=value.');
  return { ...earlier, [name]: value ?? '' };
}

/** With `--estimate` this is the command's result, so it goes to standard output. Otherwise it goes with the progress. */
export function printEstimate(suiteName: string, estimate: Schemas['Estimate'], flags: PlayFlags): void {
  const size = `${counted(estimate.conversations, 'conversation')} from ${counted(estimate.scenarios, 'scenario')}`;
  const lines = [`${oneLine(suiteName)}: ${size}`, dim(`Rough estimate. ${spendOf(estimate)}`), mostInWords(estimate)];
  const text = lines.filter(Boolean).join('\n');
  console[flags.estimate ? 'log' : 'error'](text);
}
