import type { Command } from 'commander';
import { Refusal } from '@greenroom/documents';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { wholeNumber } from '../../options.ts';
import { findRun, RUN_ARGUMENT } from './find-run.ts';
import { withReportOptions, type ReportOptions } from './report-options.ts';
import { seeThrough } from './see-through.ts';

interface RescoreFlags extends ReportOptions {
  currentCriteria?: boolean;
  judge?: string;
  judgeUrl?: string;
  judgeKeyFrom?: string;
}

const indexes = (text: string, earlier: number[] = []) => [...earlier, wholeNumber(0)(text)];
const chosen = (conversations: number[]) => (conversations.length ? conversations : undefined);

export function addReworkCommands(program: Command): void {
  withReportOptions(program.command('retry'))
    .description('make new attempts in a finished run; its first verdicts stay on record')
    .argument('<run>', RUN_ARGUMENT)
    .argument('[conversations...]', 'their indexes; default: all that did not pass', indexes)
    .addHelpText('after', example('greenroom retry latest', 'greenroom retry latest 3 7'))
    .action(retry);

  withReportOptions(program.command('rescore'))
    .description('evaluate stored attempts again, without calling the agent or the customer')
    .argument('<run>', RUN_ARGUMENT)
    .argument('[conversations...]', 'their indexes; default: all', indexes)
    .option('--current-criteria', "use the suite's criteria and judge as last pushed")
    .option('--judge <model>', 'use this judge')
    .option('--judge-url <url>', "its API; default: the server's OPENAI_BASE_URL")
    .option('--judge-key-from <variable>', 'the environment variable that holds its key')
    .addHelpText(
      'after',
      example(
        'greenroom rescore latest --judge gpt-5',
        'greenroom push suite.yaml && greenroom rescore latest --current-criteria',
      ),
    )
    .action(rescore);
}

const retry = (run: string, conversations: number[], options: ReportOptions) =>
  connected(options, async (connection) => {
    const params = { path: { runId: (await findRun(connection.client, run)).id } };
    const reopened = connection.client.POST('/v1/runs/{runId}/retry', {
      params,
      body: { conversations: chosen(conversations) },
    });
    await seeThrough(connection, await body(reopened), options);
  });

function rescore(run: string, conversations: number[], options: RescoreFlags) {
  const request = {
    conversations: chosen(conversations),
    currentCriteria: options.currentCriteria,
    judge: judgeOf(options),
  };
  return connected(options, async (connection) => {
    const params = { path: { runId: (await findRun(connection.client, run)).id } };
    await seeThrough(
      connection,
      await body(connection.client.POST('/v1/runs/{runId}/rescore', { params, body: request })),
      options,
    );
  });
}

function judgeOf({ judge, judgeUrl, judgeKeyFrom }: RescoreFlags) {
  if (!judge && (judgeUrl || judgeKeyFrom)) throw new Refusal('invalid', 'Name the model too, with --judge.');
  const apiKey = judgeKeyFrom && process.env[judgeKeyFrom];
  if (judgeKeyFrom && !apiKey) throw new Refusal('invalid', `The variable ${judgeKeyFrom} is not set.`);
  return judge ? { model: judge, baseUrl: judgeUrl, apiKey } : undefined;
}
