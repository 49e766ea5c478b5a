import type * as generated from '../generated/greenroom/v1/tenant_pb.ts';
import type { AccessRole, TenantLimits, TenantSettings, WebhookTopic } from '../records/tenant.ts';
import type { EventsOf } from './events-of.ts';

export type TenantEvents = EventsOf<
  typeof generated,
  { settings: TenantSettings; limits: TenantLimits; role: AccessRole; topics: WebhookTopic[] }
>;
