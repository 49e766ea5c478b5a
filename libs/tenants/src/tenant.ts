import { listAll, type Collection, type DocumentStore } from '@greenroom/backend';
import {
  OPERATOR_TENANT,
  type ApiKey,
  type StoredEvent,
  type TenantEventType,
  type TenantLimits,
  type TenantSettings,
  type Webhook,
} from '@greenroom/contracts';

/** Every tenant, by id. These documents belong to the operator's tenant. */
export const TENANT_DIRECTORY: Collection<{ id: string; name: string }> = 'tenants';

export interface TenantState {
  /** Absent for the operator's tenant, and for one that does not exist. */
  name?: string;
  settings: TenantSettings;
  limits: TenantLimits;
  /** The keys in force, by id. */
  keys: Map<string, ApiKey & { hash: string }>;
  webhooks: Map<string, Webhook>;
}

export const TENANT_FOLD = {
  initial: (): TenantState => ({ settings: {}, limits: {}, keys: new Map(), webhooks: new Map() }),

  evolve(tenant: TenantState, { type, data, time: createdAt }: StoredEvent<TenantEventType>): TenantState {
    switch (type) {
      case 'TenantCreated':
        return { ...tenant, name: data.name };
      case 'TenantConfigured':
        return { ...tenant, settings: { ...tenant.settings, ...data.settings } };
      case 'TenantLimited':
        return { ...tenant, limits: data.limits };
      case 'KeyCreated':
        tenant.keys.set(data.keyId, { id: data.keyId, name: data.name, role: data.role, hash: data.hash, createdAt });
        return tenant;
      case 'KeyRevoked':
        tenant.keys.delete(data.keyId);
        return tenant;
      case 'WebhookCreated': {
        const { webhookId: id, url, topics } = data;
        tenant.webhooks.set(id, { id, url, topics, disabled: false, createdAt });
        return tenant;
      }
      case 'WebhookDisabled': {
        const webhook = tenant.webhooks.get(data.webhookId);
        if (webhook) tenant.webhooks.set(webhook.id, { ...webhook, disabled: true });
        return tenant;
      }
      case 'WebhookRemoved':
        tenant.webhooks.delete(data.webhookId);
        return tenant;
    }
  },
};

/** Every tenant's id: the operator's, and then the others in order. */
export async function* tenantIds(documents: DocumentStore): AsyncGenerator<string> {
  yield OPERATOR_TENANT;
  for await (const page of listAll(documents, OPERATOR_TENANT, TENANT_DIRECTORY)) yield* page.map(({ id }) => id);
}
