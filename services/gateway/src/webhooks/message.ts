import type { EventLog } from '@greenroom/backend';
import { Counts, OUTCOMES, runStream, WEBHOOK_TOPICS, type Outcome, type WebhookTopic } from '@greenroom/contracts';
import type { Secrets } from '@greenroom/secrets';
import { Nested, OneOf, Text, Texts, Whole } from '@greenroom/validation';
import type { WebhookDelivery } from './delivery.ts';

class WebhookRun {
  @Text()
  tenantId!: string;

  @Text()
  runId!: string;

  @Whole({ about: 'Of two messages about one run, the one with the higher version is the later.' })
  version!: number;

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

  @Nested(() => Counts, { optional: true })
  counts?: Counts;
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

/** Derived from the master key, so it is stored nowhere. */
export const signingSecret = (secrets: Secrets, tenant: string, webhookId: string): string =>
  `whsec_${secrets.keyFor(`webhook ${tenant} ${webhookId}`).toString('base64')}`;

/** A delivery's body, the same on every try. There is none once its run has been erased. */
export async function messageOf(log: EventLog, tenantId: string, { topic, runId, version }: WebhookDelivery) {
  const stream = runStream(tenantId, runId);
  const [[started], [event]] = await Promise.all([
    log.read(stream, { limit: 1 }),
    log.read(stream, { after: version - 1, limit: 1 }),
  ]);
  if (started?.type !== 'RunStarted' || !event) return undefined;
  const { suiteId, suiteName, number, total, labels } = started.data.run;
  const result = event.type === 'RunFinished' ? { outcome: event.data.outcome, counts: event.data.counts } : {};
  const data = { tenantId, runId, version, suiteId, suiteName, number, total, labels, ...result };
  return JSON.stringify({ type: topic, timestamp: event.time, data } satisfies WebhookMessage);
}
