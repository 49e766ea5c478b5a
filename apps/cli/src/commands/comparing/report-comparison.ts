import { Option, type Command } from 'commander';
import { comparisonMarkdown } from '@greenroom/reports';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';
import { leavesDoubt } from '@greenroom/wording';
import { EXIT } from '../../exit-code.ts';
import { outputFile } from '../../files/outputs.ts';
import { writeOutput } from '../../files/write-output.ts';
import { dataDirOption, type StoreOptions } from '../../options.ts';
import { comparisonText } from './comparison-text.ts';

const GATES = ['regression', 'broken'] as const;

export interface ComparisonOptions extends StoreOptions {
  json?: string;
  markdown?: string;
  failOn: (typeof GATES)[number];
}

export const withComparisonOptions = (command: Command): Command =>
  command
    .option('--json <file>', 'write the comparison as JSON', outputFile)
    .option('--markdown <file>', 'write it as a pull request comment', outputFile)
    .addOption(
      new Option('--fail-on <what>', 'exit 1 for a regression beyond noise, or for any broken scenario')
        .choices(GATES)
        .default('regression'),
    )
    .addOption(dataDirOption());

export async function reportComparison(
  client: Greenroom,
  run: Schemas['Run'],
  baseline: Schemas['Run'] | undefined,
  options: ComparisonOptions,
): Promise<void> {
  const params = { path: { runId: run.id }, query: { baselineRunId: baseline?.id } };
  const comparison = await body(client.GET('/v1/runs/{runId}/comparison', { params }));
  const planDifference =
    run.baseline && !baseline ? await planDifferenceOf(client, run.suiteId, run.baseline.pointId) : undefined;
  const shown = { ...comparison, planDifference };
  if (options.json) await writeOutput(options.json, `${JSON.stringify(shown, null, 2)}\n`);
  if (options.markdown) await writeOutput(options.markdown, comparisonMarkdown(shown));
  console.log(comparisonText(shown));
  process.exitCode = exitCodeOf(comparison, options);
}

const planDifferenceOf = (client: Greenroom, suiteId: string, pointId: string) =>
  body(client.GET('/v1/suites/{suiteId}/points/{pointId}/difference', { params: { path: { suiteId, pointId } } }));

function exitCodeOf(comparison: Schemas['Comparison'], { failOn }: ComparisonOptions): number {
  const { verdict, scenarios } = comparison;
  if (verdict === 'regressed' || (failOn === 'broken' && scenarios.some(({ change }) => change === 'broken')))
    return EXIT.failed;
  return leavesDoubt(comparison) ? EXIT.unresolved : EXIT.passed;
}
