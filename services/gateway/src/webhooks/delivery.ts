import { WEBHOOK_TOPICS, type WebhookTopic } from '@greenroom/contracts';
import { Nested, OneOf, Text, Whole } from '@greenroom/validation';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** The schedule that the Standard Webhooks specification suggests: ten tries in about three days. */
const RETRY_AFTER_MS = [5 * SECOND, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];
const KEPT_TRIES = 20;
export const GONE = 410;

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
}

/** `jitter`, from 0 to 1, spreads the retries that one outage causes over a tenth more time. */
export function afterTry(delivery: WebhookDelivery, tried: DeliveryTry, now: number, jitter: number): WebhookDelivery {
  const { status = 0 } = tried;
  const ended = { ...delivery, tries: [...delivery.tries, tried].slice(-KEPT_TRIES), nextTryAt: undefined };
  if (status >= 200 && status < 300) return { ...ended, status: 'delivered' };
  const delayMs = status === GONE ? undefined : RETRY_AFTER_MS[delivery.tries.length];
  if (delayMs === undefined) return { ...ended, status: 'failed' };
  return { ...ended, status: 'pending', nextTryAt: new Date(now + delayMs * (1 + jitter / 10)).toISOString() };
}
