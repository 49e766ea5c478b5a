import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { fileToStart, playing, refuseIfFunction, startOption } from '../../agent-server/playing.ts';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { wholeNumber } from '../../options.ts';
import { judgeOf, withJudgeOptions, type JudgeOptions } from '../judging/judge-options.ts';
import { findRun, RUN_ARGUMENT } from './find-run.ts';
import { followAndReport } from './follow-run.ts';
import { withReportOptions, type ReportOptions } from './report-options.ts';

interface RescoreFlags extends ReportOptions, JudgeOptions {
  currentCriteria?: boolean;
}

const indexes = (text: string, earlier: number[] = []) => [...earlier, wholeNumber(0)(text)];
const chosen = (conversations: number[]) => (conversations.length ? conversations : undefined);

export function addRetryAndRescoreCommands(program: Command): void {
  withReportOptions(program.command('retry'))
    .description('make new attempts in a finished run; its first verdicts stay on record')
    .argument('<run>', RUN_ARGUMENT)
    .argument('[conversations...]', 'their indexes; default: all that did not pass', indexes)
    .addOption(startOption())
    .addHelpText('after', example('greenroom retry latest', 'greenroom retry latest 3 7'))
    .action(retry);

  withReportOptions(withJudgeOptions(program.command('rescore')))
    .description('evaluate stored attempts again, without calling the agent or the customer')
    .argument('<run>', RUN_ARGUMENT)
    .argument('[conversations...]', 'their indexes; default: all', indexes)
    .option('--current-criteria', "use the suite's criteria and judge as last pushed")
    .addHelpText(
      'after',
      example(
        'greenroom rescore latest --judge gpt-5',
        'greenroom push suite.yaml && greenroom rescore latest --current-criteria',
      ),
    )
    .action(rescore);
}

const retry = async (runId: string, conversations: number[], options: ReportOptions) =>
  playing(options, await fileToStart(options), async (connection, startAgent) => {
    const run = await findRun(connection.client, runId);
    refuseIfFunction(run);
    await startAgent();
    const params = { path: { runId: run.id } };
    const reopened = connection.client.POST('/v1/runs/{runId}/retry', {
      params,
      body: { conversations: chosen(conversations) },
    });
    await followAndReport(connection, await body(reopened), options);
  });

function rescore(run: string, conversations: number[], options: RescoreFlags) {
  const request = {
    conversations: chosen(conversations),
    currentCriteria: options.currentCriteria,
    judge: judgeOf(options),
  };
  return connected(options, async (connection) => {
    const params = { path: { runId: (await findRun(connection.client, run)).id } };
    await followAndReport(
      connection,
      await body(connection.client.POST('/v1/runs/{runId}/rescore', { params, body: request })),
      options,
    );
  });
}
