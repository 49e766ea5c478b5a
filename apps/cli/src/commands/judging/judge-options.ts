import type { Command } from 'commander';
import { Refusal } from '@greenroom/errors';

export interface JudgeOptions {
  judge?: string;
  judgeUrl?: string;
  judgeKeyFrom?: string;
}

export const withJudgeOptions = (command: Command): Command =>
  command
    .option('--judge <model>', 'use this judge')
    .option('--judge-url <url>', "its API; default: the server's OPENAI_BASE_URL")
    .option('--judge-key-from <variable>', 'the environment variable that holds its key');

export function judgeOf({ judge, judgeUrl, judgeKeyFrom }: JudgeOptions) {
  if (!judge && (judgeUrl || judgeKeyFrom)) throw new Refusal('invalid', 'Name the model too, with --judge.');
  const apiKey = judgeKeyFrom && process.env[judgeKeyFrom];
  if (judgeKeyFrom && !apiKey) throw new Refusal('invalid', `The variable ${judgeKeyFrom} is not set.`);
  return judge ? { model: judge, baseUrl: judgeUrl, apiKey } : undefined;
}
