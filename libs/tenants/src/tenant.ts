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

/** Every tenant, by id, with the name that it was made with. These documents belong to the operator's tenant. */
export const TENANT_DIRECTORY: Collection<{ id: string; name: string }> = 'tenants';

/**
 * Which tenant holds each external id, by that id's hash. These too belong to the operator's tenant.
 * A claim is written before its tenant is made, and marked `isMade` afterwards.
 */
export const EXTERNAL_IDS: Collection<{ id: string; isMade: boolean }> = 'external-ids';

export const SUSPENDED = 'This tenant is suspended. Ask its operator to resume it.';

export interface TenantState {
  /** Absent for the operator's tenant, and for one that does not exist. */
  name?: string;
  /** The platform's own id for the tenant. */
  externalId?: string;
  suspended?: boolean;
  settings: TenantSettings;
  limits: TenantLimits;
  /** The keys in force, by id. */
  keys: Map<string, ApiKey & { hash: string; createdBy: string }>;
  webhooks: Map<string, Webhook>;
}

export const TENANT_FOLD = {
  initial: (): TenantState => ({ settings: {}, limits: {}, keys: new Map(), webhooks: new Map() }),

  evolve(tenant: TenantState, { type, data, actor, time: createdAt }: StoredEvent<TenantEventType>): TenantState {
    switch (type) {
      case 'TenantCreated':
      case 'TenantRenamed':
        return { ...tenant, name: data.name };
      case 'TenantIdentified':
        return { ...tenant, externalId: data.externalId };
      case 'TenantSuspended':
      case 'TenantResumed':
        return { ...tenant, suspended: type === 'TenantSuspended' };
      case 'TenantConfigured': {
        const settings = { ...tenant.settings, ...data.settings };
        if (data.endsRetention) delete settings.retentionDays;
        return { ...tenant, settings };
      }
      case 'TenantLimited':
        return { ...tenant, limits: data.limits };
      case 'KeyCreated': {
        const { keyId: id, name, role, hash } = data;
        tenant.keys.set(id, { id, name, role, hash, createdAt, createdBy: actor });
        return tenant;
      }
      case 'KeyRevoked':
        tenant.keys.delete(data.keyId);
        return tenant;
      case 'WebhookCreated': {
        const { webhookId: id, ...webhook } = data;
        tenant.webhooks.set(id, { id, ...webhook, disabled: false, createdAt });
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
