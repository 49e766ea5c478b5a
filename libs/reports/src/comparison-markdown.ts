import type { ComparedSide, ScenarioChange } from '@greenroom/contracts';
import {
  agentVersion,
  blameOf,
  changeTitleOf,
  comparisonWording,
  missedPointIn,
  missedPointInWords,
  tally,
  type ShownComparison,
} from '@greenroom/wording';
import { markdownText } from './markdown-text.ts';
import { blocks, verdictItem } from './markdown.ts';

const ICONS = { improved: '✅', regressed: '❌', no_detectable_difference: '➖', inconclusive: '⚠️' };
/** GitHub refuses a comment of more than 65,536 characters. These limits for each section leave room for the rest. */
const MAX_LENGTH = { broken: 30_000, unresolved: 5000, flaky: 5000, fixed: 5000 };
const MOST_SCENARIOS = 12;
const MOST_FAILURES = 2;

/** A pull request comment: whether it is more than noise, what broke, and the quote that shows it. */
export function comparisonMarkdown(comparison: ShownComparison): string {
  const { verdict, baseline, candidate } = comparison;
  const { heading, interval, changes, sections, notes } = comparisonWording(comparison);
  const icon = comparison.outcome === 'unresolved' ? ICONS.inconclusive : ICONS[verdict];
  return blocks([
    `## ${icon} ${heading}`,
    interval,
    changes,
    [
      '| | Agent | First round |',
      '| --- | --- | --- |',
      sideRow('Baseline', baseline),
      sideRow('Candidate', candidate),
    ].join('\n'),
    ...notes.map((note) => `> **Note:** ${markdownText(note, 1500)}`),
    ...sections.flatMap(({ change, title, scenarios }) => [
      `### ${title}`,
      ...asManyAsFit(scenarios, MAX_LENGTH[change], candidate.runId),
    ]),
  ]);
}

function* asManyAsFit(scenarios: ScenarioChange[], room: number, runId: string): Generator<string> {
  for (const [shown, scenario] of scenarios.entries()) {
    const text = blocks(scenarioBlocks(scenario, runId)).trimEnd();
    room -= text.length;
    if (room < 0 || shown === MOST_SCENARIOS) return yield `… and ${scenarios.length - shown} more.`;
    yield text;
  }
}

const sideRow = (side: string, { version: { name, number }, counts }: ComparedSide) =>
  `| ${side} | ${agentVersion(markdownText(name), number)} | ${tally(counts)} |`;

function scenarioBlocks(scenario: ScenarioChange, runId: string) {
  const { baseline, candidate, failures = [], notApplicable = [], customerSteps, cause } = scenario;
  const blame = blameOf(scenario.analysis);
  const verdicts = [...failures, ...notApplicable].slice(0, MOST_FAILURES);
  return [
    `#### ${markdownText(changeTitleOf(scenario), 200)}${blame ? ` · ${blame}` : ''}`,
    `Baseline: ${tally(baseline.counts)}. Candidate: ${tally(candidate.counts)}. \`greenroom show ${runId} ${candidate.index}\``,
    cause && markdownText(cause, 300),
    verdicts.map((verdict) => verdictItem(verdict, customerSteps)).join('\n'),
    missedPointInWords(missedPointIn(notApplicable)),
  ];
}
