import type { TenantLimits } from '@greenroom/contracts';
import type { Model } from '@greenroom/definitions';
import { Decimal, Duration, OneOf, Text, Whole } from '@greenroom/validation';

/** The process's configuration, named as in its environment. The `OTEL_*` variables are read by libs/telemetry. */
export class Settings {
  @Text({ optional: true, about: 'With `GREENROOM_NATS_URL`, selects cluster mode. It must name a replica set.' })
  GREENROOM_MONGODB_URL?: string;

  @Text({ optional: true, about: 'A NATS server with JetStream.' })
  GREENROOM_NATS_URL?: string;

  @Text({ optional: true, about: "The operator's API key. When unset, one is made and shown at the first start." })
  GREENROOM_ADMIN_KEY?: string;

  @Text({
    optional: true,
    about: "Encrypts secrets and signs tokens; a cluster's processes share it. When unset, a file in the data folder.",
  })
  GREENROOM_MASTER_KEY?: string;

  @Text({ optional: true, about: 'The address at which agents and people reach the gateway.' })
  GREENROOM_PUBLIC_URL?: string;

  @Text({
    optional: true,
    pattern: /^([\w.-]+|\[[\da-f:]+\])(:([1-5]?\d{1,4}|6[0-5]\d{3}))?$/,
    hint: 'Give a host or host:port, such as 0.0.0.0:7401.',
    about: "Where a local `run` listens for tool calls. Default: loopback, on `GREENROOM_PUBLIC_URL`'s port or any.",
  })
  GREENROOM_LISTEN?: string;

  @Text({ optional: true, about: 'The model for a suite that names none.' })
  GREENROOM_MODEL?: string;

  @Decimal({ optional: true, min: 0, max: 2, about: "That model's temperature. By default none is sent." })
  GREENROOM_MODEL_TEMPERATURE?: number;

  @Text({
    optional: true,
    pattern: /^\d+(\.\d+)?(, ?\d+(\.\d+)?){1,2}$/,
    hint: 'Give US dollars per million input and output tokens, and optionally cached ones, such as 2,8,0.5.',
    about: "That model's price: US dollars per million input, output and cached tokens, such as `2,8,0.5`.",
  })
  GREENROOM_MODEL_PRICE?: string;

  @Text({ about: "That model's API." })
  OPENAI_BASE_URL = 'https://api.openai.com/v1';

  @Text({ optional: true, about: "That API's key. It is sent nowhere else." })
  OPENAI_API_KEY?: string;

  @Text({ optional: true, about: 'Private ranges that tenants may reach, such as `10.8.0.0/16, fd00::/8`.' })
  GREENROOM_ALLOWED_RANGES?: string;

  @Text({ optional: true, about: "The proxy for the operator's requests to `https` addresses." })
  HTTPS_PROXY?: string;

  @Text({ optional: true, about: 'The same for `http` addresses, and for `https` ones if that is unset.' })
  HTTP_PROXY?: string;

  @Text({ optional: true, about: 'Hosts, domains and ranges that are reached without a proxy, as loopback always is.' })
  NO_PROXY?: string;

  @Whole({ min: 1, about: "A tenant's requests a minute, at each gateway. The operator's key is not counted." })
  GREENROOM_TENANT_REQUESTS_PER_MINUTE: number = 3000;

  @Whole({ min: 1, about: "A tenant's open event streams, at each gateway." })
  GREENROOM_TENANT_STREAMS: number = 100;

  @Whole({ min: 1, about: "A tenant's attempts in flight, over all its runs." })
  GREENROOM_TENANT_CONCURRENCY: number = 64;

  @Whole({ optional: true, min: 0, about: "A tenant's input and output tokens in a calendar month (UTC)." })
  GREENROOM_TENANT_MONTHLY_TOKENS?: number;

  @Duration({ about: 'In a cluster, how long a worker may be silent before its work goes to another.' })
  GREENROOM_LEASE = '10s';

  @Whole({
    optional: true,
    min: 1,
    max: 65_535,
    about: 'A port on which any service answers `/healthz` and `/readyz`.',
  })
  GREENROOM_PROBE_PORT?: number;

  @OneOf(['debug', 'info', 'warn', 'error', 'silent'], { about: 'The least level that is logged, to standard error.' })
  GREENROOM_LOG_LEVEL = 'warn';
}

/** The model for whatever names none. */
export function defaultModel(settings: Settings): Model | undefined {
  const { GREENROOM_MODEL: model, GREENROOM_MODEL_TEMPERATURE: temperature } = settings;
  if (!model) return undefined;
  return temperature === undefined ? { model } : { model, parameters: { temperature } };
}

/** The limits in force: a tenant's own, or else the installation's defaults. */
export const limitsOf = (own: TenantLimits, settings: Settings) => ({
  requestsPerMinute: own.requestsPerMinute ?? settings.GREENROOM_TENANT_REQUESTS_PER_MINUTE,
  streams: own.streams ?? settings.GREENROOM_TENANT_STREAMS,
  concurrency: own.concurrency ?? settings.GREENROOM_TENANT_CONCURRENCY,
  monthlyTokens: own.monthlyTokens ?? settings.GREENROOM_TENANT_MONTHLY_TOKENS,
  monthlyUsd: own.monthlyUsd,
});
