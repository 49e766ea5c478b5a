import { comparisonWording, proofOf, tally, type ShownComparison } from '@greenroom/reports';
import type { Schemas } from '@greenroom/sdk';
import { dim, mark, oneLine } from '../runs/wording.ts';

const MOST_SHOWN = 20;
const MARKED_AS = { broken: 'failed', unresolved: 'unresolved', fixed: 'passed' } as const;

/** A comparison for the terminal: what changed, and then whether it is more than noise. */
export function comparisonText(comparison: ShownComparison): string {
  const { baseline, candidate } = comparison;
  const { heading, interval, changes, sections, notes } = comparisonWording(comparison);
  const listed = sections.flatMap(({ change, title, scenarios }) => [
    '',
    title,
    ...scenarios
      .slice(0, MOST_SHOWN)
      .flatMap((scenario) => scenarioLines(mark(MARKED_AS[change]), scenario, candidate.runId)),
    ...(scenarios.length > MOST_SHOWN ? [dim(`  … and ${scenarios.length - MOST_SHOWN} more`)] : []),
  ]);
  return [
    ...listed,
    '',
    `${heading}. ${changes}`,
    ...(interval ? [interval] : []),
    `Baseline:  ${tally(baseline.counts)}`,
    `Candidate: ${tally(candidate.counts)}`,
    ...notes.map((note) => oneLine(note, 1000)),
    dim(`Run id: ${candidate.runId}`),
  ].join('\n');
}

function scenarioLines(
  sign: string,
  { scenarioName, candidate, failures = [] }: Schemas['ScenarioChange'],
  runId: string,
): string[] {
  const reasons = failures.flatMap((verdict) => {
    const proof = proofOf(verdict);
    return [
      `      ${oneLine(verdict.label)}: ${oneLine(verdict.reasoning, 300)}`,
      ...(proof ? [dim(`      "${oneLine(proof.quote)}"`)] : []),
    ];
  });
  return [`  ${sign} ${oneLine(scenarioName)}  ${dim(`greenroom show ${runId} ${candidate.index}`)}`, ...reasons];
}
