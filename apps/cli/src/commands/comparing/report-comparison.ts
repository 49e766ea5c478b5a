import { Option, type Command } from 'commander';
import { comparisonMarkdown } from '@greenroom/reports';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import type { ShownComparison } from '@greenroom/wording';
import { comparisonExitCode, EXIT } from '../../exit-code.ts';
import { outputFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { allowUnresolvedOption } from '../runs/report-options.ts';
import { comparisonText } from './comparison-text.ts';

const GATES = ['regression', 'broken'] as const;

export interface ComparisonOptions extends StoreOptions {
  json?: string;
  markdown?: string;
  failOn?: (typeof GATES)[number];
  allowUnresolved?: string;
}

export const withComparisonOptions = (command: Command): Command =>
  command
    .option('--json <file>', 'write the comparison as JSON', outputFile)
    .option('--markdown <file>', 'write it as a pull request comment', outputFile)
    .addOption(
      new Option('--fail-on <what>', 'exit 1 for a regression, or also for a broken scenario that is not confirmed')
        .choices(GATES)
        .default('regression'),
    )
    .addOption(allowUnresolvedOption())
    .addOption(dataDirOption());

/** The run's own comparison, or else its comparison with `baselineRunId`. */
export async function fetchComparison(
  client: Greenroom,
  { id: runId, suiteId, baseline, signer }: Schemas['Run'],
  query: { baselineRunId?: string; allowUnresolved?: string } = {},
): Promise<ShownComparison> {
  const comparison = await body(client.GET('/v1/runs/{runId}/comparison', { params: { path: { runId }, query } }));
  // An opened run's point belongs to another installation.
  if (!baseline?.pointId || query.baselineRunId || signer) return comparison;
  const params = { path: { suiteId, pointId: baseline.pointId } };
  const planDifference = await body(client.GET('/v1/suites/{suiteId}/points/{pointId}/difference', { params }));
  return { ...comparison, planDifference };
}

export async function reportComparison(
  client: Greenroom,
  run: Schemas['Run'],
  baseline: Schemas['Run'] | undefined,
  { json, markdown, failOn, allowUnresolved }: Omit<ComparisonOptions, 'dataDir'>,
): Promise<void> {
  const comparison = await fetchComparison(client, run, { baselineRunId: baseline?.id, allowUnresolved });
  if (json) await writeOutput(json, `${JSON.stringify(comparison, null, 2)}\n`);
  if (markdown) await writeOutput(markdown, comparisonMarkdown(comparison));
  console.log(comparisonText(comparison, run, allowUnresolved));
  const failsOnBroken = failOn === 'broken' && comparison.scenarios.some(({ change }) => change === 'broken');
  process.exitCode = failsOnBroken ? EXIT.failed : comparisonExitCode(comparison.outcome, run);
}
