import { Injectable } from '@nestjs/common';
import { DocumentStore, listPage, type Collection, type DocumentQuery, type StoredDocument } from '@greenroom/backend';
import { OPERATOR_TENANT, type PageQuery, type WebhookDelivery } from '@greenroom/contracts';
import { WEBHOOK_REMINDERS, type WebhookReminder } from '@greenroom/tenants';

const DELIVERIES: Collection<WebhookDelivery> = 'webhook-deliveries';
const PAGE = 200;

export type Address = Omit<WebhookReminder, 'at'>;

const keyOf = ({ webhookId, deliveryId }: Address) => `${webhookId}/${deliveryId}`;
function addressOf(tenant: string, key: string): Address {
  const [webhookId = '', deliveryId = ''] = key.split('/');
  return { tenant, webhookId, deliveryId };
}
const reminderKey = (reminder: WebhookReminder) => `${reminder.at}/${reminder.tenant}/${keyOf(reminder)}`;

/**
 * Stores each delivery, and an index of reminders, sorted by the time that they are due. The delivery decides whether
 * anything is sent, so a spare reminder is harmless. A missing one would strand its delivery: store the next reminder
 * before removing the last.
 */
@Injectable()
export class Deliveries {
  constructor(private readonly documents: DocumentStore) {}

  get(address: Address): Promise<StoredDocument<WebhookDelivery> | undefined> {
    return this.documents.get(address.tenant, DELIVERIES, keyOf(address));
  }

  /** False when another process has already written that version. */
  put(address: Address, version: number, value: WebhookDelivery): Promise<boolean> {
    return this.documents.put(address.tenant, DELIVERIES, { key: keyOf(address), version, value });
  }

  update(address: Address, edit: (stored?: WebhookDelivery) => WebhookDelivery): Promise<WebhookDelivery> {
    return this.documents.update(address.tenant, DELIVERIES, keyOf(address), edit);
  }

  list(tenant: string, webhookId: string, query: PageQuery) {
    return listPage(this.documents, tenant, DELIVERIES, query, { prefix: `${webhookId}/`, descending: true });
  }

  removeAll(tenant: string, webhookId: string): Promise<void> {
    return this.documents.remove(tenant, DELIVERIES, { prefix: `${webhookId}/` });
  }

  async removeWhere(tenant: string, where: Partial<Pick<WebhookDelivery, 'runId' | 'tenantId'>>): Promise<void> {
    for (let found = PAGE; found === PAGE;) {
      const page = await this.documents.list(tenant, DELIVERIES, { where, limit: PAGE });
      const removing = page.map(async ({ key, value: { nextTryAt: at } }) => {
        if (at) await this.forget({ ...addressOf(tenant, key), at });
        await this.documents.remove(tenant, DELIVERIES, { key });
      });
      found = (await Promise.all(removing)).length;
    }
  }

  async remindOfPending(tenant: string): Promise<void> {
    for (let after: string | undefined = ''; after !== undefined;) {
      const query: DocumentQuery<WebhookDelivery> = { where: { status: 'pending' }, after, limit: PAGE };
      const page = await this.documents.list(tenant, DELIVERIES, query);
      // A time of its own, so that a sender which is still dropping the old reminder does not drop this one.
      const at = new Date().toISOString();
      await Promise.all(page.map(({ key }) => this.remind({ ...addressOf(tenant, key), at })));
      after = page[PAGE - 1]?.key;
    }
  }

  async remind(value: WebhookReminder): Promise<void> {
    await this.documents.put(OPERATOR_TENANT, WEBHOOK_REMINDERS, { key: reminderKey(value), version: 1, value });
  }

  forget(reminder: WebhookReminder): Promise<void> {
    return this.documents.remove(OPERATOR_TENANT, WEBHOOK_REMINDERS, { key: reminderKey(reminder) });
  }

  async *due(now: string): AsyncGenerator<StoredDocument<WebhookReminder>> {
    for (let after: string | undefined; ;) {
      const page = await this.documents.list(OPERATOR_TENANT, WEBHOOK_REMINDERS, { after, limit: PAGE });
      const due = page.filter(({ value }) => value.at <= now);
      yield* due;
      if (due.length < PAGE) return;
      after = due.at(-1)?.key;
    }
  }
}
