import { keyQuotesOf } from '@greenroom/reports';
import type { Schemas } from '@greenroom/sdk';
import {
  blameOf,
  changeTitleOf,
  comparisonWording,
  criterionTitleOf,
  missedPointIn,
  missedPointInWords,
  tally,
  type ShownComparison,
} from '@greenroom/wording';
import { dim, mark, oneLine } from '../runs/terminal.ts';

const MOST_SHOWN = 20;
const MOST_ADVISED = 3;
const MARKED_AS = { broken: 'failed', unresolved: 'unresolved', flaky: 'unresolved', fixed: 'passed' } as const;

/** A comparison for the terminal: what changed, and then whether it is more than noise. */
export function comparisonText(comparison: ShownComparison, run: Schemas['Run'], allowUnresolved?: string): string {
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
    ...nextSteps(comparison, run, allowUnresolved),
  ].join('\n');
}

function nextSteps(
  { outcome, finished, scenarios }: ShownComparison,
  { id, signer }: Schemas['Run'],
  allowUnresolved?: string,
): string[] {
  if (outcome === 'passed' || signer) return [];
  if (!finished) return ['', `Carry on:  greenroom resume ${id}`];
  const broken = scenarios.filter(({ change }) => change === 'broken').slice(0, MOST_ADVISED);
  if (outcome === 'failed') {
    const selection = broken.map(({ scenarioId }) => `--scenario ${oneLine(scenarioId)}`).join(' ');
    return ['', `After a fix, compare again.${selection && ` For a quick look, add:  ${selection}`}`];
  }
  // A criterion that never arose would not arise in a retry either.
  if (!scenarios.some(({ change, notApplicable }) => change === 'unresolved' && !notApplicable)) return [];
  const allowing = allowUnresolved === undefined ? ['To accept a few, give --allow-unresolved.'] : [];
  return ['', `Try the unresolved again:  greenroom retry ${id}`, ...allowing];
}

function scenarioLines(sign: string, scenario: Schemas['ScenarioChange'], runId: string): string[] {
  const { candidate, failures = [], notApplicable = [], customerSteps, cause } = scenario;
  const blame = blameOf(scenario.analysis);
  const missedPoint = missedPointInWords(missedPointIn(notApplicable));
  const reasons = [...failures, ...notApplicable].flatMap((verdict) => [
    `      ${oneLine(criterionTitleOf(verdict))}: ${oneLine(verdict.reasoning, 300)}`,
    ...keyQuotesOf(verdict, customerSteps).map(({ quote, place }) => dim(`      "${oneLine(quote)}" (${place})`)),
  ]);
  return [
    `  ${sign} ${oneLine(changeTitleOf(scenario))}${blame ? ` (${blame})` : ''}  ${dim(`greenroom show ${runId} ${candidate.index}`)}`,
    ...(cause ? [`      ${oneLine(cause, 300)}`] : []),
    ...reasons,
    ...(missedPoint ? [`      ${missedPoint}`] : []),
  ];
}
