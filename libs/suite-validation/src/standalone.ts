import { problemsThroughout, type Criterion } from '@greenroom/definitions';
import { within, type Problem } from '@greenroom/errors';
import { patternProblems } from './patterns.ts';
import { prohibitionProblems } from './unmatchable-inputs.ts';

/** The mistakes in criteria that belong to no suite, and so to no agent. Paths start at `criteria`. */
export async function standaloneProblems(criteria: Criterion[]): Promise<Problem[]> {
  const problems = criteria.map(async (criterion, index) => {
    const found = await patternProblems(criterion);
    return within(['criteria', index], found.length ? found : problemsThroughout(criterion, prohibitionProblems));
  });
  return (await Promise.all(problems)).flat();
}
