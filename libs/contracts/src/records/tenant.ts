import { Flag, Nested, OneOf, Text, Whole } from '@greenroom/documents';

/** Each role may do all that those before it may. */
export const ACCESS_ROLES = ['read', 'write', 'admin', 'operator'] as const;
export type AccessRole = (typeof ACCESS_ROLES)[number];

export const WEBHOOK_TOPICS = ['run.started', 'run.finished'] as const;
export type WebhookTopic = (typeof WEBHOOK_TOPICS)[number];

// These two end up in a header and in a style sheet, so they admit nothing but what they name.
const ORIGIN = /^https?:\/\/(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d{1,5})?$/;
const COLOUR = /^#[\da-fA-F]{6}$/;

export class Theme {
  @Text({ optional: true, pattern: COLOUR, about: 'Buttons and links, such as `#0b7285`.' })
  accent?: string;

  @Text({ optional: true, pattern: COLOUR })
  background?: string;

  @Text({ optional: true, pattern: COLOUR })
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
    about: 'The pages that may frame the workspace, such as `https://app.example.com`, with no path.',
  })
  allowedOrigins?: string[];

  @Nested(() => Theme, { optional: true, about: "The embedded workspace's colours." })
  theme?: Theme;
}

/** What the operator allows a tenant. A limit that is left out is the installation's default. */
export class TenantLimits {
  @Whole({ optional: true, min: 1, about: 'At each gateway.' })
  requestsPerMinute?: number;

  @Whole({ optional: true, min: 1, about: 'Event streams open at once, at each gateway.' })
  streams?: number;

  @Whole({ optional: true, min: 1, about: 'Attempts in flight, over all its runs.' })
  concurrency?: number;

  @Whole({ optional: true, min: 0, about: 'Input and output tokens in a calendar month (UTC).' })
  monthlyTokens?: number;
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
}
