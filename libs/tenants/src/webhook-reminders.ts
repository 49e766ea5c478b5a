import type { Collection } from '@greenroom/backend';

export interface WebhookReminder {
  at: string;
  tenant: string;
  webhookId: string;
  deliveryId: string;
}

/** When each pending webhook is next due. These belong to the operator's tenant, so that one look finds all. */
export const WEBHOOK_REMINDERS: Collection<WebhookReminder> = 'webhook-reminders';
