import type { Comparison, ConversationReport, Outcome, Run } from '@greenroom/contracts';

/** What a report is made from. Conversations come a page at a time, so that a run of any size fits in memory. */
export interface ReportSource {
  run: Run;
  /** Present when the run has a verdict, which the report is then about. */
  comparison?: Comparison;
  /** In the run's order: all, or those with one outcome. */
  pages(outcome?: Outcome): AsyncIterable<ConversationReport[]> | Iterable<ConversationReport[]>;
}

/** A report's text, in pieces. */
export type Writer = (source: ReportSource) => AsyncGenerator<string>;
