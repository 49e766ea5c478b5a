import type { ComparedSide, ScenarioChange } from '@greenroom/contracts';
import { comparisonWording, type ShownComparison } from './comparison-wording.ts';
import { markdownText } from './markdown-text.ts';
import { blocks, verdictItem } from './markdown.ts';
import { tally } from './wording.ts';

const ICONS = { improved: '✅', regressed: '❌', no_detectable_difference: '➖', inconclusive: '⚠️' };
// Together these keep a comment within GitHub's 65,536 characters.
const MOST_SCENARIOS = 12;
const MOST_FAILURES = 2;

/** A pull request comment: whether it is more than noise, what broke, and the quote that shows it. */
export function comparisonMarkdown(comparison: ShownComparison): string {
  const { verdict, baseline, candidate } = comparison;
  const { heading, interval, changes, sections, notes } = comparisonWording(comparison);
  return blocks([
    `## ${ICONS[verdict]} ${heading}`,
    interval,
    changes,
    [
      '| | Agent | Conversations |',
      '| --- | --- | --- |',
      sideRow('Baseline', baseline),
      sideRow('Candidate', candidate),
    ].join('\n'),
    ...notes.map((note) => `> **Note:** ${markdownText(note, 1500)}`),
    ...sections.flatMap(({ title, scenarios }) => [
      `### ${title}`,
      ...scenarios.slice(0, MOST_SCENARIOS).flatMap((scenario) => scenarioBlocks(scenario, candidate.runId)),
      scenarios.length > MOST_SCENARIOS && `… and ${scenarios.length - MOST_SCENARIOS} more.`,
    ]),
  ]);
}

const sideRow = (side: string, { version: { name, number }, counts }: ComparedSide) =>
  `| ${side} | ${markdownText(name)} ${number === undefined ? 'draft' : `v${number}`} | ${tally(counts)} |`;

const scenarioBlocks = ({ scenarioName, baseline, candidate, failures = [] }: ScenarioChange, runId: string) => [
  `#### ${markdownText(scenarioName, 200)}`,
  `Before: ${tally(baseline.counts)}. Now: ${tally(candidate.counts)}. \`greenroom show ${runId} ${candidate.index}\``,
  failures.slice(0, MOST_FAILURES).map(verdictItem).join('\n'),
];
