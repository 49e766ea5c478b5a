import type { TenantLimits } from '@greenroom/contracts';
import type { Settings } from './settings.ts';

/** The limits in force: a tenant's own, or else the installation's defaults. */
export const limitsOf = (own: TenantLimits, settings: Settings) => ({
  requestsPerMinute: own.requestsPerMinute ?? settings.GREENROOM_TENANT_REQUESTS_PER_MINUTE,
  streams: own.streams ?? settings.GREENROOM_TENANT_STREAMS,
  concurrency: own.concurrency ?? settings.GREENROOM_TENANT_CONCURRENCY,
  monthlyTokens: own.monthlyTokens ?? settings.GREENROOM_TENANT_MONTHLY_TOKENS,
});
