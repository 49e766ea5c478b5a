// What the operator sees of every tenant's runs. Nothing here may hold text from a conversation, such as a fault's message.
import { Nested, OneOf, Text, Texts, Whole } from '@greenroom/validation';
import { OUTCOMES, type Outcome } from '../records/judging.ts';
import { Counts, RUN_KINDS, STOP_REASONS, type RunKind, type RunStop } from '../records/run.ts';
import { OPERATOR_TENANT } from '../requests/request.ts';
import type { Stream } from '../streams.ts';
import { RUN_STATUSES, type RunStatus } from './run.ts';

export const FEED: Stream = { tenant: OPERATOR_TENANT, stream: 'feed/all' };

const FEED_TYPES = ['run.started', 'run.finished', 'run.erased'] as const;

export class FeedItem {
  @Text({ about: 'No two items have the same.' })
  id!: string;

  @OneOf(FEED_TYPES, { about: 'Later releases may add types.' })
  type!: (typeof FEED_TYPES)[number];

  @Text()
  tenantId!: string;

  @Text()
  runId!: string;

  @Text({ about: 'When it happened.' })
  timestamp!: string;

  @Whole({ optional: true, about: 'Of two items about one run, the one with the higher version happened later.' })
  version?: number;

  @OneOf(OUTCOMES, { optional: true, about: "A finished run's." })
  outcome?: Outcome;
}

export class RunOverview {
  @Text()
  id!: string;

  @Text()
  tenantId!: string;

  @OneOf(RUN_KINDS)
  kind!: RunKind;

  @Text()
  suiteId!: string;

  @Text()
  suiteName!: string;

  @Whole()
  number!: number;

  @OneOf(RUN_STATUSES)
  status!: RunStatus;

  @OneOf(OUTCOMES, { optional: true, about: 'Absent while it runs.' })
  outcome?: Outcome;

  @OneOf(STOP_REASONS, { optional: true, about: 'Why it was stopped early.' })
  stopReason?: RunStop['reason'];

  @Whole()
  total!: number;

  @Nested(() => Counts)
  counts!: Counts;

  @Texts()
  labels!: Record<string, string>;

  @Text()
  startedAt!: string;

  @Text({ about: 'When an attempt last began or ended, or the run was stopped or finished.' })
  lastProgressAt!: string;

  @Text({ optional: true })
  finishedAt?: string;
}
