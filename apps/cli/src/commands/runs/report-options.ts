import { InvalidArgumentError, type Command } from 'commander';
import { FORMATS, REPORT_FORMATS, type ReportFormat } from '@greenroom/reports';
import { body, type Greenroom } from '@greenroom/sdk';
import { outputFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';

export interface ReportOptions extends StoreOptions, Partial<Record<ReportFormat, string>> {
  threshold?: number;
}

/** The options of every command that ends in a run's results. */
export function withReportOptions(command: Command): Command {
  for (const format of REPORT_FORMATS) {
    command.option(`--${format} <file>`, `write the report as ${FORMATS[format].name}`, outputFile);
  }
  return command
    .option(
      '--threshold <rate>',
      'let failures through while this share of conversations passes, such as 0.9 or 90%',
      passRate,
    )
    .addOption(dataDirOption());
}

/** Writes each report that the options ask for. With `at`, it shows the run as it was after that event. */
export async function writeReports(
  client: Greenroom,
  runId: string,
  options: ReportOptions,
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
