import { Flag, Nested, Whole } from '@greenroom/validation';

export class Tokens {
  @Whole({ about: 'Requests sent, retries included.' })
  calls!: number;

  @Whole()
  input!: number;

  @Whole()
  output!: number;

  @Flag({ optional: true, about: 'A server reported no usage, so some of these were estimated from the text.' })
  estimated?: boolean;

  @Whole({ optional: true, about: 'The part of `input` that the provider read from its cache.' })
  cachedInput?: number;
}

/** For estimates. */
export const CHARACTERS_PER_TOKEN = 4;

export const ROLES = ['customer', 'agent', 'judge', 'tools'] as const;
export type Role = (typeof ROLES)[number];

export class Usage {
  @Nested(() => Tokens, { optional: true })
  customer?: Tokens;

  @Nested(() => Tokens, { optional: true })
  agent?: Tokens;

  @Nested(() => Tokens, { optional: true })
  judge?: Tokens;

  @Nested(() => Tokens, { optional: true })
  tools?: Tokens;
}

export function addTokens(a: Tokens | undefined, b: Tokens): Tokens {
  if (!a) return b;
  const sum: Tokens = { calls: a.calls + b.calls, input: a.input + b.input, output: a.output + b.output };
  if (a.estimated || b.estimated) sum.estimated = true;
  if (a.cachedInput || b.cachedInput) sum.cachedInput = (a.cachedInput ?? 0) + (b.cachedInput ?? 0);
  return sum;
}

export function addUsage(a: Usage, b: Usage): Usage {
  const sum = { ...a };
  for (const role of ROLES) if (b[role]) sum[role] = addTokens(a[role], b[role]);
  return sum;
}
