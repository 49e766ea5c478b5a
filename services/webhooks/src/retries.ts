import type { DeliveryTry, WebhookDelivery } from '@greenroom/contracts';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** The schedule that the Standard Webhooks specification suggests: ten tries in about three days. */
const RETRY_AFTER_MS = [5 * SECOND, 5 * MINUTE, 30 * MINUTE, ...[2, 5, 10, 14, 20, 24].map((hours) => hours * HOUR)];
const KEPT_TRIES = 20;
export const GONE = 410;

/** The delivery after a try. `jitter`, from 0 to 1, adds up to 10% to the delay, so that retries do not come at once. */
export function afterTry(delivery: WebhookDelivery, tried: DeliveryTry, now: number, jitter: number): WebhookDelivery {
  const { status = 0 } = tried;
  const ended = { ...delivery, tries: [...delivery.tries, tried].slice(-KEPT_TRIES), nextTryAt: undefined };
  if (status >= 200 && status < 300) return { ...ended, status: 'delivered' };
  const delayMs = status === GONE ? undefined : RETRY_AFTER_MS[delivery.tries.length];
  if (delayMs === undefined) return { ...ended, status: 'failed' };
  return { ...ended, status: 'pending', nextTryAt: new Date(now + delayMs * (1 + jitter / 10)).toISOString() };
}
