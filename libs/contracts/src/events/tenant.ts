import type * as generated from '../generated/greenroom/v1/tenant_pb.ts';
import type { EventsOf } from './events-of.ts';

export type TenantEvents = EventsOf<typeof generated>;
