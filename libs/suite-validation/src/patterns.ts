import { checksOf } from '@greenroom/checks';
import type { Criterion } from '@greenroom/definitions';
import { within, type Problem } from '@greenroom/errors';
import { patternFaults, searchTexts } from '@greenroom/regex';

export const patternsIn = (criterion: Criterion) =>
  checksOf(criterion).flatMap(({ name, value, holds }) =>
    holds === 'regex' ? { check: name, pattern: String(value) } : [],
  );

/** For a criterion that is not validated as part of a suite. */
export async function patternProblems(criterion: Criterion): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { check, pattern } of patternsIn(criterion))
    problems.push(...within([check], patternFaults(await searchTexts(pattern, []))));
  return problems;
}
