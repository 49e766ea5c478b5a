import { MOST_PROBLEMS, type Problem } from './problem.ts';

/** The broad reasons to decline a request. The gateway gives each an HTTP status. */
const KINDS = [
  'invalid',
  'unauthenticated',
  'forbidden',
  'not_found',
  'conflict',
  'too_large',
  'rate_limited',
  'unavailable',
] as const;
export type RefusalKind = (typeof KINDS)[number];

/** Narrower reasons, for refusals that a client handles differently from the others of their kind. */
const KIND_OF = {
  model_missing: 'invalid',
  token_expired: 'unauthenticated',
  tenant_suspended: 'forbidden',
  stale_revision: 'conflict',
  edited_elsewhere: 'conflict',
  another_file: 'conflict',
  checks_unconfirmed: 'conflict',
  already_exists: 'conflict',
  archived: 'conflict',
  run_unfinished: 'conflict',
  read_only: 'conflict',
  idempotency_key_reused: 'conflict',
  idempotency_key_in_use: 'conflict',
  monthly_tokens_spent: 'rate_limited',
  monthly_usd_spent: 'rate_limited',
} as const satisfies Record<string, RefusalKind>;

/** Programs rely on these names; docs/api.md explains each. */
export type RefusalCode = RefusalKind | keyof typeof KIND_OF;
export const REFUSAL_CODES = [...KINDS, ...Object.keys(KIND_OF)] as RefusalCode[];

const isNarrow = (code: RefusalCode): code is keyof typeof KIND_OF => code in KIND_OF;

/** A request that was understood and declined. Its message is meant for the user. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly code: RefusalCode;
  readonly kind: RefusalKind;
  readonly problems: Problem[];

  constructor(code: RefusalCode, message: string, problems: Problem[] = []) {
    super(message);
    this.code = code;
    this.kind = isNarrow(code) ? KIND_OF[code] : code;
    this.problems = problems;
  }
}

export function refuseIfAny(problems: Problem[]): void {
  if (!problems.length) return;
  const count = problems.length >= MOST_PROBLEMS ? `${MOST_PROBLEMS} or more` : problems.length;
  const summary = count === 1 ? 'There is a mistake.' : `There are ${count} mistakes.`;
  throw new Refusal('invalid', summary, problems.slice(0, MOST_PROBLEMS));
}
