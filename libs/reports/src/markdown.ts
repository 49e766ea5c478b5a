import type { ConversationReport, CriterionOutcome, Run, Verdict } from '@greenroom/contracts';
import { adviceOf, decidingAttempt, missedPointIn, missedPointInWords, NOT_RUN, titleOf } from '@greenroom/wording';
import { caveatsOf, faultOf, figuresOf, headingOf, marksOf, provenanceOf, unmetIn } from './contents.ts';
import { markdownText } from './markdown-text.ts';
import { customerStepsIn, keyQuotesOf } from './quotes.ts';
import type { ReportSource } from './source.ts';

/** GitHub refuses a comment of more than 65,536 characters. These limits for each section leave room for the rest. */
const MAX_LENGTH = { failed: 42_000, unresolved: 10_000 };
const CRITERIA_SHOWN = 10;
const ICONS: Record<CriterionOutcome, string> = { passed: '✅', failed: '❌', unresolved: '⚠️', not_applicable: '➖' };

/** A pull request comment: the figures, then what broke and the quote that shows it. */
export async function* markdownReport(source: ReportSource): AsyncGenerator<string> {
  const { run } = source;
  const figures = figuresOf(run);
  yield blocks([
    `## ${ICONS[run.outcome ?? 'unresolved']} ${markdownText(headingOf(run))}`,
    [figures.map(([name]) => name), figures.map(() => '---'), figures.map(([, figure]) => figure)]
      .map((cells) => `| ${cells.join(' | ')} |`)
      .join('\n'),
    ...caveatsOf(run).map((caveat) => `> **Note:** ${markdownText(caveat, 1000)}`),
  ]);
  yield* section(source, 'failed', 'Failed');
  yield* section(source, 'unresolved', 'Unresolved');
  yield `<sub>${markdownText(provenanceOf(run), 2000)}</sub>\n`;
}

export const blocks = (all: (string | false | undefined)[]): string =>
  all.map((block) => (block ? `${block}\n\n` : '')).join('');

async function* section(
  source: ReportSource,
  outcome: keyof typeof MAX_LENGTH,
  heading: string,
): AsyncGenerator<string> {
  let left = source.run.counts[outcome];
  if (!left) return;
  yield blocks([`### ${heading}`]);
  let room = MAX_LENGTH[outcome];
  for await (const page of source.pages(outcome)) {
    for (const conversation of page) {
      const text = explain(conversation, source.run);
      room -= text.length;
      if (room < 0) return yield blocks([`… and ${left} more ${outcome}, which the HTML report shows.`]);
      left--;
      yield text;
    }
  }
}

function explain(conversation: ConversationReport, run: Run): string {
  const marks = marksOf(conversation).map((mark) => ` · ${mark}`);
  const title = `#### ${ICONS[conversation.outcome ?? 'unresolved']} ${markdownText(titleOf(conversation, run))}${marks.join('')}`;
  const deciding = decidingAttempt(conversation);
  if (!deciding) return blocks([title, NOT_RUN]);
  const unmet = unmetIn(deciding);
  const fault = faultOf(deciding);
  const customerSteps = customerStepsIn(deciding.transcript);
  return blocks([
    title,
    fault && markdownText(fault),
    unmet
      .slice(0, CRITERIA_SHOWN)
      .map((verdict) => verdictItem(verdict, customerSteps))
      .join('\n'),
    unmet.length > CRITERIA_SHOWN && `… and ${unmet.length - CRITERIA_SHOWN} more criteria.`,
    missedPointInWords(missedPointIn(deciding.criteria)),
    deciding.analysis && markdownText(adviceOf(deciding.analysis)),
    `\`greenroom show ${run.id} ${conversation.index}\``,
  ]);
}

export function verdictItem(verdict: Verdict, customerSteps?: number[]): string {
  const { outcome, label, reasoning } = verdict;
  const note = outcome === 'not_applicable' ? ' (not applicable)' : '';
  const quotes = keyQuotesOf(verdict, customerSteps).map(
    ({ quote, place }) => `\n  > “${markdownText(quote)}” (${place})`,
  );
  return `- ${ICONS[outcome]} **${markdownText(label, 300)}**${note} — ${markdownText(reasoning)}${quotes.join('\n  >')}`;
}
