import type { Command } from 'commander';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { wholeNumber } from '../../options.ts';
import { conversationText } from './conversation-text.ts';
import { findRun, RUN_ARGUMENT } from './find-run.ts';
import { withReportOptions, writeReports, type ReportOptions } from './report-options.ts';
import { printSummary } from './summary.ts';
import { noticesOf } from './wording.ts';

export function addShowCommand(program: Command): void {
  withReportOptions(program.command('show'))
    .description("show a run's results, or one conversation with its transcript")
    .argument('[run]', RUN_ARGUMENT)
    .argument('[conversation]', 'its index', wholeNumber(0))
    .addHelpText('after', example('greenroom show', 'greenroom show latest 3'))
    .action(show);
}

const show = (runId: string | undefined, index: number | undefined, options: ReportOptions) =>
  connected(options, async ({ client }) => {
    const run = await findRun(client, runId);
    await writeReports(client, run.id, options);
    if (index === undefined) return printSummary(client, run);
    const params = { path: { runId: run.id, index } };
    console.log(conversationText(await body(client.GET('/v1/runs/{runId}/conversations/{index}', { params }))));
    for (const notice of noticesOf(run)) console.log(notice);
  });
