import { InvalidArgumentError, Option, type Command } from 'commander';
import { ALLOWANCE } from '@greenroom/contracts';
import { FORMATS, REPORT_FORMATS, type ReportFormat } from '@greenroom/reports';
import { body, type Greenroom } from '@greenroom/sdk';
import type { StartFlags } from '../../agent-server/playing.ts';
import type { Tolerance } from '../../exit-code.ts';
import { outputFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export interface ReportOptions extends StoreOptions, StartFlags, Tolerance, Partial<Record<ReportFormat, string>> {}

export function withReportFiles(command: Command, formats: ReportFormat[]): Command {
  for (const format of formats) {
    command.option(`--${format} <file>`, `write the report as ${FORMATS[format].name}`, outputFile);
  }
  return command;
}

/** The options of every command that ends in a run's results. */
export function withReportOptions(command: Command): Command {
  return withReportFiles(command, REPORT_FORMATS)
    .option(
      '--threshold <rate>',
      'let failures through while this share of conversations passes, such as 0.9 or 90%',
      passRate,
    )
    .addOption(allowUnresolvedOption())
    .addOption(dataDirOption());
}

export const allowUnresolvedOption = () =>
  new Option('--allow-unresolved <count>', 'let this many unresolved conversations through, such as 2 or 5%').argParser(
    (text) => {
      if (!ALLOWANCE.pattern.test(text)) throw new InvalidArgumentError(ALLOWANCE.hint);
      return text;
    },
  );

/** Writes each report that the options ask for. With `at`, it shows the run as it was after that event. */
export async function writeReports(
  client: Greenroom,
  runId: string,
  options: Pick<ReportOptions, ReportFormat>,
  at?: number,
): Promise<void> {
  for (const format of REPORT_FORMATS) {
    const file = options[format];
    if (!file) continue;
    const params = { path: { runId }, query: { format, at } };
    const report = await body(client.GET('/v1/runs/{runId}/report', { params, parseAs: 'stream' }));
    await writeOutput(file, report!);
  }
}

function passRate(text: string): number {
  const rate = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
  if (!(rate > 0 && rate <= 1)) throw new InvalidArgumentError('Give a share above 0, such as 0.9 or 90%.');
  return rate;
}
