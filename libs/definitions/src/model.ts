import type { Problem } from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';
import { Decimal, Duration, HttpHeaders, Mapping, Name, Nested, Text, Texts, Url } from '@greenroom/validation';

export class Price {
  @Decimal({ min: 0, about: 'US dollars per million prompt tokens.' })
  input!: number;

  @Decimal({ min: 0, about: 'US dollars per million completion tokens.' })
  output!: number;

  @Decimal({
    optional: true,
    min: 0,
    about: "US dollars per million prompt tokens from the provider's cache. Default: `input`.",
  })
  cachedInput?: number;
}

export const Variables = () =>
  Texts({
    optional: true,
    about:
      'Set by the CLI, and never stored: the variables in the address, body and parameters, to keep out of the log.',
  });

/** The name of one of the operator's connections, or of a library of criteria. */
export const PLATFORM_NAME = /^[a-z0-9][a-z0-9_-]{0,31}$/;
export const PLATFORM_NAME_HINT = 'Give a name of up to 32 lower-case letters, digits, `-` and `_`.';

export const ConnectionName = () =>
  Text({
    optional: true,
    pattern: PLATFORM_NAME,
    hint: PLATFORM_NAME_HINT,
    about: "The name of one of the platform's connections, in place of an address and keys.",
  });

/** A connection sets these, and a tenant who could set them could aim its keys elsewhere. */
export const ROUTE_FIELDS = [
  'url',
  'baseUrl',
  'apiKey',
  'headers',
  'oauth',
  'request',
  'reply',
  'session',
  'poll',
  'quietFor',
] as const;

export function routeProblems(user: Partial<Record<'connection' | (typeof ROUTE_FIELDS)[number], unknown>>): Problem[] {
  const given = user.connection === undefined ? [] : ROUTE_FIELDS.filter((field) => user[field] !== undefined);
  return given.map((field) => ({
    code: 'incompatible',
    path: [field],
    message: 'The connection sets this. Remove it.',
  }));
}

/**
 * All that a tenant may set on a model of the operator's. Routers and proxies have further fields, which choose other
 * models, prices or addresses.
 */
export const SAMPLING_PARAMETERS = [
  'temperature',
  'top_p',
  'seed',
  'stop',
  'frequency_penalty',
  'presence_penalty',
  'max_tokens',
  'max_completion_tokens',
  'reasoning_effort',
];

/** A model behind an OpenAI-compatible API. */
export class Model {
  @Name()
  model!: string;

  @Url({ optional: true, about: "The API's address, up to `/chat/completions`. Default: the server's own provider." })
  baseUrl?: string;

  @Text({ optional: true, about: 'A key, or `secret:NAME`. A key is stored as a secret and never shown again.' })
  apiKey?: string;

  @HttpHeaders({ optional: true, about: 'Extra request headers. Their values are stored as secrets.' })
  headers?: Record<string, string>;

  @Mapping({ optional: true, about: 'Extra request fields, such as `temperature`. None is sent by default.' })
  parameters?: JsonObject;

  @Variables()
  variables?: Record<string, string>;

  @Duration({ optional: true, about: 'The longest wait for one answer.' })
  timeout?: string;

  @Nested(() => Price, { optional: true })
  price?: Price;

  @ConnectionName()
  connection?: string;

  static check(model: Model): Problem[] {
    return routeProblems(model);
  }
}

export class Models {
  @Nested(() => Model, { optional: true, about: 'Plays the customer, and writes simulated tool responses.' })
  customer?: Model;

  @Nested(() => Model, { optional: true, about: 'Scores judged criteria, and explains failures.' })
  judge?: Model;
}
