import { statSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { Refusal } from '@greenroom/errors';
import { REPORT_FORMATS } from '@greenroom/reports';
import { body } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { wholeNumber } from '../../options.ts';
import { printPrompts, requestsInExport, requestsOnServer } from '../history/prompts.ts';
import { conversationText } from './conversation-text.ts';
import { findRun, RUN_ARGUMENT } from './find-run.ts';
import { withReportOptions, writeReports, type ReportOptions } from './report-options.ts';
import { printSummary } from './summary.ts';
import { dim, noticesOf } from './terminal.ts';

type ShowOptions = ReportOptions & { prompts?: boolean; raw?: boolean };

export function addShowCommand(program: Command): void {
  withReportOptions(program.command('show'))
    .description("show a run's results, or one conversation with its transcript")
    .argument('[run]', `${RUN_ARGUMENT}; with --prompts, also an export`)
    .argument('[conversation]', 'its index', wholeNumber(0))
    .option('--prompts', 'show what each model was sent in that conversation')
    .addOption(new Option('--raw', 'the same as JSON Lines, with each exact body').implies({ prompts: true }))
    .addHelpText('after', example('greenroom show', 'greenroom show latest 3', 'greenroom show latest 3 --prompts'))
    .action(show);
}

async function show(run: string | undefined, index: number | undefined, options: ShowOptions): Promise<void> {
  if (!options.prompts) return showRun(run, index, options);
  if (run === undefined || index === undefined)
    throw new Refusal('invalid', 'Name a run and one of its conversations, as in `greenroom show latest 0 --prompts`.');
  if (run === 'latest' || !statSync(run, { throwIfNoEntry: false })?.isFile()) return showRun(run, index, options);

  const format = REPORT_FORMATS.find((one) => options[one]);
  if (format) throw new Refusal('invalid', `--${format} needs a run. Open the export first, with \`greenroom open\`.`);
  await printPrompts(await requestsInExport(run, index), options);
}

const showRun = (runId: string | undefined, index: number | undefined, options: ShowOptions) =>
  connected(options, async ({ client }) => {
    const run = await findRun(client, runId);
    await writeReports(client, run.id, options);
    if (index === undefined) return printSummary(client, run);
    const params = { path: { runId: run.id, index } };
    const conversation = await body(client.GET('/v1/runs/{runId}/conversations/{index}', { params }));
    if (options.prompts)
      return printPrompts(
        conversation.attempts.map(({ id }) => requestsOnServer(client, id)),
        options,
      );

    console.log(conversationText(conversation));
    for (const notice of noticesOf(run)) console.log(notice);
    if (conversation.attempts.length) console.log(dim('\nAdd --prompts to see what each model was sent.'));
  });
