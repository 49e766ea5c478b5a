import type { JsonObject } from '@greenroom/json';

/** One mistake in a document. */
export interface Problem {
  /** The keys and indexes that lead to the mistake. */
  path: (string | number)[];
  /** What is wrong, and the likely fix. A key in brackets, as in "wording (`text`)", is left out in the workspace. */
  message: string;
  /** For a response that contradicts a check: the expected values that would agree with it. */
  fix?: { criterionId: string; returns: JsonObject };
}

export type RefusalKind =
  'invalid' | 'unauthenticated' | 'forbidden' | 'not_found' | 'conflict' | 'too_large' | 'rate_limited' | 'unavailable';

/** A request that was understood and declined. Its message is meant for the user. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly kind: RefusalKind;
  readonly problems: Problem[];

  constructor(kind: RefusalKind, message: string, problems: Problem[] = []) {
    super(message);
    this.kind = kind;
    this.problems = problems;
  }
}

/** Looking for mistakes stops at this many. */
export const MOST_PROBLEMS = 100;

export function refuseIfAny(problems: Problem[]): void {
  if (!problems.length) return;
  const count = problems.length >= MOST_PROBLEMS ? `${MOST_PROBLEMS} or more` : problems.length;
  const summary = count === 1 ? 'There is a mistake.' : `There are ${count} mistakes.`;
  throw new Refusal('invalid', summary, problems.slice(0, MOST_PROBLEMS));
}

/** Problems found in a part of a document, as problems of the whole. */
export const within = (path: Problem['path'], problems: Problem[]): Problem[] =>
  problems.map((problem) => ({ ...problem, path: [...path, ...problem.path] }));

/** For a class's `check`: each rule is whether it is broken, the field to point at, and what to say. */
export const broken = (...rules: [isBroken: unknown, field: string | undefined, message: string][]): Problem[] =>
  rules.filter(([isBroken]) => isBroken).map(([, field, message]) => ({ path: field ? [field] : [], message }));

/** A problem for each item of a list whose `key` an earlier item has too. */
export function repeated<Key extends string>(
  list: string,
  items: readonly { [_ in Key]?: string }[] = [],
  key: Key,
): Problem[] {
  const seen = new Set<string>();
  const problems: Problem[] = [];
  for (const [index, { [key]: value }] of items.entries()) {
    if (value === undefined) continue;
    if (seen.has(value)) {
      problems.push({
        path: [list, index, key],
        message: `The ${key} \`${value}\` is used twice. Change one of them.`,
      });
    }
    seen.add(value);
  }
  return problems;
}
