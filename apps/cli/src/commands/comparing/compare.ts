import { Option, type Command } from 'commander';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { keyOption } from '../history/export-file.ts';
import { findRun, RUN_ARGUMENT } from '../runs/find-run.ts';
import { waitForFinish } from '../runs/follow-run.ts';
import { printEstimate, playOptionsOf, withPlayOptions, type PlayFlags } from '../runs/play-options.ts';
import { pushFile } from '../catalog/push-file.ts';
import { readRunnableFile } from '../runs/suite-files.ts';
import { baselineOption, baselineRun, matchingBaseline, type BaselineFlags } from './baseline.ts';
import { findPoint } from './point.ts';
import { reportComparison, withComparisonOptions, type ComparisonOptions } from './report-comparison.ts';

type Flags = BaselineFlags & ComparisonOptions;

export function addCompareCommands(program: Command): void {
  const compareCommand = program
    .command('compare')
    .description("check a suite file's agent against a saved point or an earlier run")
    .argument('<file>', 'a YAML or JSON suite')
    .addOption(
      new Option('--point <name>', 'play both versions on this point; default: the latest').conflicts('baseline'),
    )
    .addOption(baselineOption())
    .addOption(keyOption());
  withComparisonOptions(withPlayOptions(compareCommand))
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

async function compare(path: string, flags: Flags & PlayFlags & { point?: string }): Promise<void> {
  const options = playOptionsOf(flags);
  const file = await readRunnableFile(path, options);
  await connected(flags, async (connection) => {
    const { client } = connection;
    const baseline = await baselineRun(client, flags);
    const { id: suiteId, revision, agentRevision } = await pushFile(client, file);
    const play = baseline
      ? candidateAlone(client, suiteId, { ...matchingBaseline(baseline, options), revision, agentRevision })
      : bothVersions(client, suiteId, {
          ...options,
          revision,
          agentRevision,
          pointId: (await findPoint(client, suiteId, flags.point)).id,
        });
    printEstimate(file.suite.name, await body(play.estimate()), flags);
    if (flags.estimate) return;
    const started = await body(play.start());
    if (await waitForFinish(connection, started)) await reportComparison(client, started, baseline, flags);
  });
}

function candidateAlone(client: Greenroom, suiteId: string, options: Schemas['RunOptions']) {
  const request = { params: { path: { suiteId } }, body: options };
  return {
    estimate: () => client.POST('/v1/suites/{suiteId}/estimate', request),
    start: () => client.POST('/v1/suites/{suiteId}/runs', request),
  };
}

function bothVersions(client: Greenroom, suiteId: string, options: Schemas['ComparisonOptions']) {
  const request = { params: { path: { suiteId } }, body: options };
  return {
    estimate: () => client.POST('/v1/suites/{suiteId}/comparisons/estimate', request),
    start: () => client.POST('/v1/suites/{suiteId}/comparisons', request),
  };
}

const showComparison = (runId: string | undefined, flags: Flags) =>
  connected(flags, async ({ client }) => {
    const run = await findRun(client, runId);
    await reportComparison(client, run, await baselineRun(client, flags), flags);
  });
