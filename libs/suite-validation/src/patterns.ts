// The regexes and matchers of a suite, and the mistakes in them.
import { checksOf } from '@greenroom/checks';
import { problemsThroughout, type Criterion } from '@greenroom/definitions';
import { broken, closest, listed, within, type Problem } from '@greenroom/errors';
import {
  isObject,
  isOperator,
  matchersIn,
  OPERATORS,
  takes,
  type Json,
  type JsonObject,
  type Reading,
} from '@greenroom/json';
import { patternFaults, searchTexts } from '@greenroom/regex';

/** What to write for MongoDB's operators that are not here. */
const INSTEAD: Record<string, string> = {
  $ne: 'Write `{ $not: { $eq: … } }`.',
  $nin: 'Write `{ $not: { $in: […] } }`.',
  $options: 'Start the pattern with its flags, such as `(?i)`.',
  $elemMatch: 'Write `$contains`.',
  $or: 'Write `$in`, or a criterion for each case.',
};

function keyProblem(key: string, operand: Json): Omit<Problem, 'path'> | undefined {
  const literally = 'To compare an object that has `$` keys as it is, put it in `$eq`.';
  if (!key.startsWith('$'))
    return { code: 'incompatible', message: `A matcher cannot have a field beside its \`$\` keys. ${literally}` };
  if (!isOperator(key)) {
    const meant = closest(Object.keys(OPERATORS), key);
    const advice =
      INSTEAD[key] ?? (meant ? `Did you mean \`${meant}\`?` : `Choose from ${listed(Object.keys(OPERATORS))}.`);
    return { code: 'unknown_name', message: `There is no matcher \`${key}\`. ${advice} ${literally}` };
  }
  // A mistake inside the operand of `$not` is reported where it is.
  const isNested = key === '$not' && isObject(operand) && Object.keys(operand).some((inner) => inner.startsWith('$'));
  if (!isNested && !takes(key, operand)) return { code: 'invalid_value', message: `Give ${OPERATORS[key].takes![0]}.` };
  if (key === '$in' && !matchersIn(operand).next().done)
    return { code: 'invalid_value', message: 'List plain values: `$in` cannot hold a matcher.' };
  return undefined;
}

/** What is wrong with the matchers in an expected value. `inPattern` says what is wrong with a regex. */
export function matcherProblems(
  expected: JsonObject | undefined,
  inPattern: (pattern: string) => Problem[],
): Problem[] {
  return [...matchersIn(expected)].flatMap(({ path, matcher }) =>
    Object.entries(matcher).flatMap(([key, operand]) => {
      const problem = keyProblem(key, operand);
      if (problem) return { ...problem, path: [...path, key] };
      return key === '$regex' ? within([...path, key], inPattern(operand as string)) : [];
    }),
  );
}

/** Patterns that compile but never match what was meant, so that a prohibition would pass for ever. */
const miswritten = (pattern = ''): Problem[] =>
  broken(
    [
      /^\/.+\/[gimsu]*$/.test(pattern),
      'invalid_value',
      undefined,
      'Leave out the slashes around the pattern, and start it with any flags, such as `(?i)`. For a real slash, write `\\/`.',
    ],
    [
      pattern.includes('\b'),
      'invalid_value',
      undefined,
      'In double quotes, `\\b` is a backspace. Use single quotes in YAML, or double the backslash.',
    ],
  );

/** What is wrong with a criterion's regexes and matchers. */
export const patternProblemsBy = (criterion: Criterion, inPattern: (pattern: string) => Problem[]): Problem[] => [
  ...checksOf(criterion).flatMap(({ name, value, holds }) =>
    holds === 'regex' ? within([name], inPattern(value as string)) : [],
  ),
  ...within(['neverMatches'], miswritten(criterion.neverMatches)),
  ...within(['with'], matcherProblems(criterion.with, inPattern)),
  ...within(['returns'], matcherProblems(criterion.returns, inPattern)),
  ...within(['state'], matcherProblems(criterion.state, inPattern)),
];

/** For a criterion that is not validated as part of a suite. */
export async function patternProblems(criterion: Criterion): Promise<Problem[]> {
  const faults = new Map<string, Problem[]>();
  problemsThroughout(criterion, (part) => patternProblemsBy(part, (pattern) => (faults.set(pattern, []), [])));
  for (const pattern of faults.keys()) faults.set(pattern, patternFaults(await searchTexts(pattern, [])));
  return problemsThroughout(criterion, (part) => patternProblemsBy(part, (pattern) => faults.get(pattern)!));
}

/** Runs a comparison without its regexes, which could be slow. `undefined` if the answer hangs on one. */
export function unlessRegex(compare: (reading: Reading) => boolean): boolean | undefined {
  let isOpen = false;
  const result = compare({ test: () => (isOpen = true) });
  return isOpen ? undefined : result;
}
