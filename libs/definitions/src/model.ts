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
}

export class Models {
  @Nested(() => Model, { optional: true, about: 'Plays the customer, and writes simulated tool responses.' })
  customer?: Model;

  @Nested(() => Model, { optional: true, about: 'Scores judged criteria, and explains failures.' })
  judge?: Model;
}
