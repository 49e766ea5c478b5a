import type { Credentials } from '@greenroom/secrets';

/** Shorter keys are placeholders such as `none`. Redacting those would remove ordinary words. */
const SHORTEST_SECRET = 8;
const ORDINARY = /^(anything|whatever|placeholder|required|production|development|application\/json)$/i;
const REDACTED = '[redacted]';

function spellings(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [secret, inJson, inJson.replaceAll('/', '\\/'), encodeURIComponent(secret.toWellFormed())];
}

/** The secret parts of a header's value: `Bearer KEY` and `a=KEY; b=KEY` may be echoed without their frame. */
const partsOf = (value: string) => [
  value,
  ...Array.from(value.matchAll(/(?:^[a-z]+ +(?=\S+$)|(?:^|; *)[\w.-]+=)([^\s;]+)/gi), ([, part = '']) => part),
];

/** Removes secrets from whatever a server sends back. */
export class Redactor {
  private readonly secrets: string[];

  constructor(secrets: string[]) {
    const real = secrets
      .flatMap(partsOf)
      .filter((secret) => secret.length >= SHORTEST_SECRET && !ORDINARY.test(secret));
    this.secrets = [...new Set(real.flatMap(spellings))].sort((a, b) => b.length - a.length);
  }

  /** For revealed credentials, and any further secrets such as a token. */
  static of({ apiKey = '', headers = {} }: Credentials, ...more: string[]): Redactor {
    return new Redactor([apiKey, ...Object.values(headers), ...more]);
  }

  text(text: string): string {
    return this.secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  }

  /** Redacts every string and key of a JSON value. */
  json<T>(value: T): T {
    if (this.secrets.length === 0) return value;
    if (typeof value === 'string') return this.text(value) as T;
    if (Array.isArray(value)) return value.map((item: unknown) => this.json(item)) as T;
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.json(item)])) as T;
  }
}
