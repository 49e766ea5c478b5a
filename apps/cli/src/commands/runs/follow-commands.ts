import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { fileToStart, playing, startOption } from '../../agent-server/playing.ts';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { findRun, latestRunId, RUN_ARGUMENT } from './find-run.ts';
import { followAndReport, reportRun, waitForFinish } from './follow-run.ts';
import { withReportOptions, type ReportOptions } from './report-options.ts';
import { printSummary } from './summary.ts';

export function addFollowCommands(program: Command): void {
  withReportOptions(program.command('resume'))
    .description('carry on an interrupted run')
    .argument('[run]', `${RUN_ARGUMENT}; default: the latest that was interrupted`)
    .addOption(startOption())
    .addHelpText('after', example('greenroom resume --json report.json'))
    .action(resume);

  withReportOptions(program.command('watch'))
    .description('follow a run on a server until it finishes')
    .argument('[run]', RUN_ARGUMENT)
    .addHelpText('after', example('greenroom watch latest'))
    .action(watch);

  program
    .command('cancel')
    .description('stop a run, keeping what has finished')
    .argument('<run>', RUN_ARGUMENT)
    .addOption(dataDirOption())
    .addHelpText('after', example('greenroom cancel latest'))
    .action(cancel);
}

const resume = async (runId: string | undefined, options: ReportOptions) =>
  playing(options, await fileToStart(options), async (connection, startAgent) => {
    const run = await findRun(connection.client, runId ?? (await latestRunId(connection.client, 'running')));
    await startAgent();
    connection.resumeRun(run.id);
    await followAndReport(connection, run, options);
  });

const watch = (runId: string | undefined, options: ReportOptions) =>
  connected(options, async (connection) => {
    const run = await findRun(connection.client, runId);
    // Without a server nothing is working on the run, so report it as it stands.
    if (!connection.isRemote || (await waitForFinish(connection, run, { onlyWatching: true })))
      await reportRun(connection, run.id, options);
  });

const cancel = (runId: string, options: StoreOptions) =>
  connected(options, async (connection) => {
    const { client } = connection;
    const { id } = await findRun(client, runId);
    const run = await body(client.POST('/v1/runs/{runId}/cancel', { params: { path: { runId: id } } }));
    connection.resumeRun(id);
    if (await waitForFinish(connection, run, { onlyWatching: true }))
      await printSummary(client, await findRun(client, id));
  });
