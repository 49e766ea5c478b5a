import { Decimal, Flag, Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Usage } from './usage.ts';

/** Each role may do all that those before it may, except that `read` may not send traces. */
export const ACCESS_ROLES = ['traces', 'read', 'write', 'admin', 'operator'] as const;
export type AccessRole = (typeof ACCESS_ROLES)[number];

export const WEBHOOK_TOPICS = ['run.started', 'run.finished'] as const;
export type WebhookTopic = (typeof WEBHOOK_TOPICS)[number];

// These two are written into a header and a style sheet, so their patterns are strict, to prevent injection.
const ORIGIN = /^https?:\/\/(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d{1,5})?$/;
const COLOUR = { optional: true, pattern: /^#[\da-fA-F]{6}$/, hint: 'Give a colour such as `#0b7285`.' };

export class Theme {
  @Text({ ...COLOUR, about: 'Buttons and links.' })
  accent?: string;

  @Text(COLOUR)
  background?: string;

  @Text(COLOUR)
  text?: string;

  @OneOf(['light', 'dark', 'auto'], { optional: true })
  scheme?: 'light' | 'dark' | 'auto';
}

/** What a tenant's admin chooses. */
export class TenantSettings {
  @Text({
    optional: true,
    list: true,
    pattern: ORIGIN,
    maxLength: 300,
    hint: 'Give an origin such as `https://app.example.com`, in lower case and with no slash or path after it.',
    about: 'The origins of the pages that may frame the workspace.',
  })
  allowedOrigins?: string[];

  @Nested(() => Theme, { optional: true, about: "The embedded workspace's colours." })
  theme?: Theme;

  @Whole({ optional: true, min: 1, about: 'Erase each run this many days after it finished. Unset or null: never.' })
  retentionDays?: number;
}

export const LIMITS = ['requestsPerMinute', 'streams', 'concurrency', 'monthlyTokens', 'monthlyUsd'] as const;

/** What the operator allows a tenant. A limit that was never set is the installation's default. */
export class TenantLimits {
  @Whole({ optional: true, min: 1, about: 'At each gateway.' })
  requestsPerMinute?: number;

  @Whole({ optional: true, min: 1, about: 'Event streams open at once, at each gateway.' })
  streams?: number;

  @Whole({ optional: true, min: 1, about: 'Attempts in flight, over all its runs.' })
  concurrency?: number;

  @Whole({ optional: true, min: 0, about: 'Input and output tokens in a calendar month (UTC).' })
  monthlyTokens?: number;

  @Decimal({ optional: true, min: 0, about: "US dollars on the operator's key in a calendar month (UTC)." })
  monthlyUsd?: number;
}

export class ApiKey {
  @Text()
  id!: string;

  @Text()
  name!: string;

  @OneOf(ACCESS_ROLES)
  role!: AccessRole;

  @Text()
  createdAt!: string;
}

export class Webhook {
  @Text()
  id!: string;

  @Text()
  url!: string;

  @OneOf(WEBHOOK_TOPICS, { list: true })
  topics!: WebhookTopic[];

  @Flag({ about: 'It answered 410 Gone, and is sent nothing more.' })
  disabled!: boolean;

  @Text()
  createdAt!: string;

  @Flag({ optional: true, about: "It is the operator's, and hears of every tenant's runs." })
  allTenants?: boolean;

  @Flag({ optional: true, about: 'Its secret was given when it was made.' })
  hasOwnSecret?: boolean;
}

export class MonthlyUsage {
  @Text({ about: 'Such as `2027-01`, in UTC.' })
  month!: string;

  @Whole({ about: 'Runs started.' })
  runs!: number;

  @Whole({ about: 'Attempts started.' })
  attempts!: number;

  @Nested(() => Usage)
  usage!: Usage;

  @Decimal({ optional: true, about: "US dollars that the operator's key paid. This counts against `monthlyUsd`." })
  operatorCost?: number;
}
