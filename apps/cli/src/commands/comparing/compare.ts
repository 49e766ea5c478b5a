import { Option, type Command } from 'commander';
import { body } from '@greenroom/sdk';
import { playing } from '../../agent-server/playing.ts';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { keyOption } from '../history/export-file.ts';
import { findRun, RUN_ARGUMENT } from '../runs/find-run.ts';
import { waitForFinish } from '../runs/follow-run.ts';
import { printEstimate, playOptionsOf, withPlayOptions, type PlayFlags } from '../runs/play-options.ts';
import { withReportFiles, writeReports, type ReportOptions } from '../runs/report-options.ts';
import { pushFile } from '../catalog/push-file.ts';
import { readRunnableFile } from '../runs/suite-files.ts';
import { baselineOption, baselineRun, type BaselineFlags } from './baseline.ts';
import { findPoint } from './point.ts';
import { reportComparison, withComparisonOptions, type ComparisonOptions } from './report-comparison.ts';

type Flags = BaselineFlags & ComparisonOptions;
type CompareFlags = Flags & PlayFlags & ReportOptions & { point?: string; oneRound?: boolean };

export function addCompareCommands(program: Command): void {
  const compareCommand = program
    .command('compare')
    .description("check a suite file's agent against a saved point or an earlier run")
    .argument('<file>', 'a YAML or JSON suite')
    .addOption(
      new Option('--point <name>', 'play both versions on this point; default: the latest').conflicts('baseline'),
    )
    .addOption(baselineOption())
    .addOption(keyOption())
    .option('--one-round', 'play each conversation once, however much doubt that leaves');
  withComparisonOptions(withReportFiles(withPlayOptions(compareCommand), ['junit', 'csv', 'html']))
    .addHelpText(
      'after',
      example(
        'greenroom compare suite.yaml --full',
        'greenroom compare suite.yaml --baseline main.jsonl --markdown comment.md',
      ),
    )
    .action(compare);

  withComparisonOptions(program.command('comparison'))
    .description('show a past comparison, or compare two finished runs; it runs nothing')
    .argument('[run]', RUN_ARGUMENT)
    .addOption(baselineOption())
    .addOption(keyOption())
    .addHelpText('after', example('greenroom comparison latest', 'greenroom comparison latest --baseline main.jsonl'))
    .action(showComparison);
}

async function compare(path: string, flags: CompareFlags): Promise<void> {
  const options = playOptionsOf(flags);
  // A point's scenarios are not the file's, so only the server can check a selection from them.
  const file = await readRunnableFile(path, flags.baseline === undefined ? {} : options);
  await playing(flags, file, async (connection, startAgent) => {
    const { client } = connection;
    const baseline = await baselineRun(client, flags);
    const { id: suiteId, revision, agentRevision } = await pushFile(client, file);
    const against = baseline
      ? { baselineRunId: baseline.id }
      : { pointId: (await findPoint(client, suiteId, flags.point)).id };
    const { oneRound, allowUnresolved, junit, csv, html } = flags;
    const request = {
      params: { path: { suiteId } },
      body: { ...options, ...against, revision, agentRevision, oneRound, allowUnresolved },
    };
    printEstimate(
      file.suite.name,
      await body(client.POST('/v1/suites/{suiteId}/comparisons/estimate', request)),
      flags,
    );
    if (flags.estimate) return;
    await startAgent();
    const started = await body(client.POST('/v1/suites/{suiteId}/comparisons', request));
    if (!(await waitForFinish(connection, started, { start: file.agentServer && path }))) return;
    await writeReports(client, started.id, { junit, csv, html });
    await reportComparison(client, started, undefined, flags);
  });
}

const showComparison = (runId: string | undefined, flags: Flags) =>
  connected(flags, async ({ client }) => {
    const run = await findRun(client, runId);
    await reportComparison(client, run, await baselineRun(client, flags), flags);
  });
