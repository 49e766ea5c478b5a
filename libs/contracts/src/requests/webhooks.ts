import type { StoredEvent } from '../events/index.ts';
import type { Page, PageQuery } from '../page.ts';
import type { WebhookDelivery } from '../views/webhook.ts';
import { request } from './request.ts';

export const Webhooks = {
  deliveries: request<PageQuery & { webhookId: string }, Page<WebhookDelivery>>('webhooks.deliveries'),
  resend: request<{ webhookId: string; deliveryId: string }, WebhookDelivery>('webhooks.resend'),
  /** Takes an event whose delivery an older release addressed to the gateway. */
  forward: request<StoredEvent<'RunStarted' | 'RunFinished' | 'RunErased'>, void>('webhooks.forward'),
  /** Answered by the gateway, because it writes the tenant's stream. */
  disable: request<{ webhookId: string }, void>('tenants.disableWebhook'),
};
