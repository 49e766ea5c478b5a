import { OneOf, Text } from '@greenroom/documents';
import { PageQuery, type Page } from '../page.ts';
import { OUTCOMES, type Outcome } from '../records/verdict.ts';
import type { Conversation } from '../views/conversation.ts';
import type { ConversationReport } from '../views/report.ts';
import { RUN_STATUSES, type Run, type RunStatus } from '../views/run.ts';
import { request } from './request.ts';

export class RunQuery extends PageQuery {
  @OneOf(RUN_STATUSES, { optional: true })
  status?: RunStatus;

  @OneOf(OUTCOMES, { optional: true })
  outcome?: Outcome;

  @Text({ optional: true, about: 'A label that the run has, as `name=value`.' })
  label?: string;
}

export class ConversationQuery extends PageQuery {
  @OneOf(OUTCOMES, { optional: true })
  outcome?: Outcome;

  @Text({ optional: true })
  scenarioId?: string;
}

/** Each answer about one run reflects everything that the run's stream held when it was asked. */
export const Results = {
  run: request<{ runId: string }, Run>('results.run'),
  /** Newest first. */
  runs: request<RunQuery & { suiteId?: string }, Page<Run>>('results.runs'),
  conversations: request<ConversationQuery & { runId: string }, Page<Conversation>>('results.conversations'),
  conversation: request<{ runId: string; index: number }, ConversationReport>('results.conversation'),
  reportPage: request<ConversationQuery & { runId: string }, Page<ConversationReport>>('results.reportPage'),
};
