import type { AttemptReport, ConversationReport, Run } from '@greenroom/contracts';
import { decidingAttempt } from '@greenroom/wording';
import { caveatsOf, notApplicableIn, reasonsOf, unmetQuotesIn, versionOf } from './contents.ts';
import { fileSafe } from './safe-text.ts';
import type { ReportSource } from './source.ts';

type Cell = string | number | boolean | undefined;
type Row = ConversationReport & { run: Run; deciding?: AttemptReport };

const quotesIn = (attempt: AttemptReport) =>
  unmetQuotesIn(attempt).map(({ quote, isAgents, place }) => (isAgents ? quote : `${quote} (${place})`));

const COLUMNS: Record<string, (row: Row) => Cell> = {
  runId: ({ run }) => run.id,
  index: ({ index }) => index,
  scenarioId: ({ scenarioId }) => scenarioId,
  scenarioName: ({ scenarioName }) => scenarioName,
  style: ({ style }) => style,
  channel: ({ channel }) => channel,
  repetition: ({ repetition }) => repetition,
  version: ({ run, side }) => versionOf(run, side),
  outcome: ({ outcome }) => outcome,
  firstOutcome: ({ firstOutcome }) => firstOutcome,
  passedAfterRecovery: ({ recovered }) => recovered,
  score: ({ score }) => score,
  attempts: ({ attempts }) => attempts.length,
  endReason: ({ deciding }) => deciding?.endReason,
  durationMs: ({ deciding }) => deciding?.durationMs,
  rejectedToolCall: ({ deciding }) => Boolean(deciding?.rejectedToolCall),
  reasons: (row) => reasonsOf(row).join('\n'),
  quotes: ({ deciding }) => deciding && quotesIn(deciding).join('\n'),
  cause: ({ deciding }) => deciding?.analysis?.cause,
  recommendation: ({ deciding }) => deciding?.analysis?.recommendation,
  notices: ({ run }) => caveatsOf(run).join('\n'),
  notApplicable: ({ deciding }) =>
    notApplicableIn(deciding)
      .map(({ label }) => label)
      .join('\n'),
};

// A semicolon or tab is quoted too, since some spreadsheets split there and would find a formula in mid-cell.
const OPTIONS = {
  escape_formulas: true,
  quoted_match: /[;\t\n]/,
  record_delimiter: 'windows',
  cast: { boolean: String, string: (text: string) => fileSafe(text).trim() },
} as const;

/** One row for each conversation. The byte-order mark makes Excel read it as UTF-8. */
export async function* csvReport(source: ReportSource): AsyncGenerator<string> {
  const { stringify } = await import('csv-stringify/sync');
  const cellsOf = (row: Row) => Object.values(COLUMNS).map((cell) => cell(row));
  yield `\uFEFF${stringify([Object.keys(COLUMNS)], OPTIONS)}`;
  for await (const page of source.pages()) {
    const rows = page.map((conversation) => ({
      ...conversation,
      run: source.run,
      deciding: decidingAttempt(conversation),
    }));
    yield stringify(rows.map(cellsOf), OPTIONS);
  }
}
