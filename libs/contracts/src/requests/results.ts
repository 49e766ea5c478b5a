import { OneOf, Text, Whole } from '@greenroom/validation';
import { PageQuery, type Page } from '../page.ts';
import { ALLOWANCE, RUN_KINDS, type RunKind } from '../records/run.ts';
import type { Comparison } from '../views/comparison.ts';
import type { RunInsights, Trends } from '../views/insights.ts';
import { OUTCOMES, type Outcome } from '../records/verdict.ts';
import type { Conversation } from '../views/conversation.ts';
import type { ConversationReport } from '../views/report.ts';
import { RUN_STATUSES, type Run, type RunStatus } from '../views/run.ts';
import { request } from './request.ts';

export class RunQuery extends PageQuery {
  @OneOf(RUN_KINDS, { optional: true })
  kind?: RunKind;

  @OneOf(RUN_STATUSES, { optional: true })
  status?: RunStatus;

  @OneOf(OUTCOMES, { optional: true })
  outcome?: Outcome;

  @Text({ optional: true, about: 'A label that the run has, as `name=value`.' })
  label?: string;
}

export class ConversationQuery extends PageQuery {
  @Whole({ optional: true, min: 0, about: 'Start at this index, instead of at a cursor.' })
  from?: number;

  @OneOf(OUTCOMES, { optional: true })
  outcome?: Outcome;

  @Text({ optional: true })
  scenarioId?: string;
}

export class TrendQuery {
  @Text({ list: true, about: 'Scenario ids, at most 1,000.' })
  scenarios!: string[];
}

export class ComparisonQuery {
  @Text({ optional: true, about: 'Compare with this run. Without it, the run must itself be a comparison.' })
  baselineRunId?: string;

  @Text({ ...ALLOWANCE, about: `${ALLOWANCE.about} Default: what the comparison was started with.` })
  allowUnresolved?: string;
}

/** Each answer about one run reflects everything that the run's stream held when it was asked. */
export const Results = {
  run: request<{ runId: string }, Run>('results.run'),
  /** Newest first. */
  runs: request<RunQuery & { suiteId?: string }, Page<Run>>('results.runs'),
  conversations: request<ConversationQuery & { runId: string }, Page<Conversation>>('results.conversations'),
  conversation: request<{ runId: string; index: number }, ConversationReport>('results.conversation'),
  insights: request<{ runId: string }, RunInsights>('results.insights'),
  trends: request<TrendQuery & { suiteId: string }, Trends>('results.trends'),
  comparison: request<ComparisonQuery & { runId: string }, Comparison>('results.comparison'),
  reportPage: request<ConversationQuery & { runId: string }, Page<ConversationReport>>('results.reportPage'),
};
