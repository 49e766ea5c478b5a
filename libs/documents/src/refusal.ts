/** One mistake in a document. */
export interface Problem {
  /** The keys and indexes that lead to the mistake. */
  path: (string | number)[];
  /** What is wrong, and the likely fix. */
  message: string;
}

export type RefusalKind =
  'invalid' | 'unauthenticated' | 'forbidden' | 'not_found' | 'conflict' | 'too_large' | 'rate_limited' | 'unavailable';

/** A request that was understood and declined. Its message is meant for the user. */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(
    readonly kind: RefusalKind,
    message: string,
    readonly problems: Problem[] = [],
  ) {
    super(message);
  }
}
