import { existsSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { connected } from '../../connect.ts';
import { example } from '../../help.ts';
import { keyOption } from '../history/export-file.ts';
import { openFile } from '../history/open.ts';
import { findRun, RUN_ARGUMENT } from '../runs/find-run.ts';
import { playOptionsOf, withPlayOptions, type PlayFlags } from '../runs/play-options.ts';
import { pushFile } from '../runs/push-file.ts';
import { readRunnableFile } from '../runs/runnable-file.ts';
import { waitFor } from '../runs/see-through.ts';
import { counted, oneLine } from '../runs/wording.ts';
import { findPoint } from './point.ts';
import { reportComparison, withComparisonOptions, type ComparisonOptions } from './report-comparison.ts';

interface BaselineFlags extends ComparisonOptions {
  baseline?: string;
  key?: string;
}

const baselineOption = () => new Option('--baseline <run>', "an exported run's file, or a run's id");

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

async function compare(path: string, flags: BaselineFlags & PlayFlags & { point?: string }): Promise<void> {
  const options = playOptionsOf(flags);
  const file = await readRunnableFile(path, options);
  await connected(flags, async (connection) => {
    const { client } = connection;
    const baseline = await baselineRun(client, flags);
    const { id: suiteId, revision } = await pushFile(client, file);
    const params = { path: { suiteId } };
    const started = await body(
      baseline
        ? client.POST('/v1/suites/{suiteId}/runs', { params, body: { ...playedLike(baseline, options), revision } })
        : client.POST('/v1/suites/{suiteId}/comparisons', {
            params,
            body: { ...options, revision, pointId: (await findPoint(client, suiteId, flags.point)).id },
          }),
    );
    console.error(`${oneLine(started.suiteName)}: ${counted(started.total, 'conversation')}`);
    if (await waitFor(connection, started)) await reportComparison(client, started, baseline, flags);
  });
}

const showComparison = (runId: string | undefined, flags: BaselineFlags) =>
  connected(flags, async ({ client }) => {
    const run = await findRun(client, runId);
    await reportComparison(client, run, await baselineRun(client, flags), flags);
  });

async function baselineRun(client: Greenroom, { baseline, key }: BaselineFlags): Promise<Schemas['Run'] | undefined> {
  if (baseline === undefined) return undefined;
  // A run's id has no dot or slash, so a misspelt file is reported as a file.
  return existsSync(baseline) || /[./\\]/.test(baseline) ? openFile(client, baseline, key) : findRun(client, baseline);
}

const playedLike = (
  { styles, repetitions }: Schemas['Run'],
  options: Schemas['RunOptions'],
): Schemas['RunOptions'] => ({
  ...options,
  full: options.full ?? styles.length > 1,
  repetitions: options.repetitions ?? repetitions,
});
