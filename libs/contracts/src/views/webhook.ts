import { Nested, OneOf, Text, Texts, Whole } from '@greenroom/validation';
import { WEBHOOK_TOPICS, type WebhookTopic } from '../records/tenant.ts';
import {
  BeforeReviews,
  ChangeCounts,
  COMPARISON_VERDICTS,
  Counts,
  ReworkFailure,
  RUN_KINDS,
  type ComparisonVerdict,
  type RunKind,
} from '../records/run.ts';
import { OUTCOMES, type Outcome } from '../records/judging.ts';

const STATUSES = ['pending', 'delivered', 'failed'] as const;

export class DeliveryTry {
  @Text()
  at!: string;

  @Whole({ optional: true, about: "The endpoint's HTTP status. Its body is not kept." })
  status?: number;

  @Text({ optional: true, about: 'Why there was no answer.' })
  error?: string;
}

/** One message to one endpoint. Its body is not stored: it is made from the run's stream for each try. */
export class WebhookDelivery {
  @Text({ about: 'Sent as `webhook-id`, the same on every try.' })
  id!: string;

  @OneOf(WEBHOOK_TOPICS)
  topic!: WebhookTopic;

  @Text()
  runId!: string;

  @Whole({ about: "The event's place in the run's stream." })
  version!: number;

  @OneOf(STATUSES)
  status!: (typeof STATUSES)[number];

  @Nested(() => DeliveryTry, { list: true })
  tries!: DeliveryTry[];

  @Text({ optional: true, about: 'Present while it is pending.' })
  nextTryAt?: string;

  @Text({ optional: true, about: "The run's tenant, for a webhook that hears of all tenants." })
  tenantId?: string;
}

class WebhookRun {
  @Text()
  tenantId!: string;

  @Text({ optional: true, about: "The platform's own id for the tenant." })
  externalId?: string;

  @Text()
  runId!: string;

  @Whole({ about: 'Of two messages about one run, the one with the higher version is the later.' })
  version!: number;

  @OneOf(RUN_KINDS)
  kind!: RunKind;

  @Text()
  suiteId!: string;

  @Text()
  suiteName!: string;

  @Whole()
  number!: number;

  @Whole({ about: 'How many conversations it holds.' })
  total!: number;

  @Texts()
  labels!: Record<string, string>;

  @OneOf(OUTCOMES, { optional: true, about: 'Present once it has finished.' })
  outcome?: Outcome;

  @OneOf(COMPARISON_VERDICTS, { optional: true, about: "A finished comparison's." })
  verdict?: ComparisonVerdict;

  @Nested(() => ChangeCounts, { optional: true })
  changes?: ChangeCounts;

  @Nested(() => Counts, { optional: true })
  counts?: Counts;

  @Nested(() => BeforeReviews, { optional: true })
  beforeReviews?: BeforeReviews;

  @Nested(() => ReworkFailure, { optional: true, about: 'The retry or rescore that it ends was stopped, or failed.' })
  reworkFailure?: ReworkFailure;
}

/** The body that an endpoint is sent. */
export class WebhookMessage {
  @OneOf(WEBHOOK_TOPICS)
  type!: WebhookTopic;

  @Text({ about: 'When it happened.' })
  timestamp!: string;

  @Nested(() => WebhookRun)
  data!: WebhookRun;
}
