import type { EventLog } from '@greenroom/backend';
import { runStream } from '@greenroom/contracts';
import type { Secrets } from '@greenroom/secrets';
import type { WebhookDelivery } from './delivery.ts';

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
  return JSON.stringify({ type: topic, timestamp: event.time, data });
}
