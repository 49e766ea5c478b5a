// The rules that hold a part of a suite against its other parts. Each part has passed `validated`.
import type { Criterion } from './criterion.ts';
import { contentsOf, type SuiteContents } from './plan.ts';
import { Vocabulary } from './references.ts';
import { MOST_PROBLEMS, refuseIfAny, within, type Problem } from './refusal.ts';
import type { Scenario } from './scenario.ts';
import { chooseFrom } from './suggest.ts';
import type { Suite } from './suite.ts';

export async function criterionProblems(criterion: Criterion, vocabulary: Vocabulary): Promise<Problem[]> {
  const problems = vocabulary.criterionProblems(criterion);
  if (criterion.matches === undefined) return problems;
  const { RE2JS } = await import('re2js');
  try {
    RE2JS.compile(criterion.matches);
  } catch (error) {
    const message = `${(error as Error).message}. Use RE2 syntax, which has no look-around or back-references.`;
    problems.push({ path: ['matches'], message });
  }
  return problems;
}

export async function scenarioProblems(
  { criteria = [], toolResponses = {} }: Scenario,
  vocabulary: Vocabulary,
  isShared: (criterionId: string) => boolean,
): Promise<Problem[]> {
  const problems = Object.keys(toolResponses).flatMap((name) => vocabulary.toolProblems(name, ['toolResponses', name]));
  for (const [index, criterion] of criteria.entries()) {
    if (criterion.id && isShared(criterion.id)) {
      const message = `A shared criterion has the id \`${criterion.id}\`. Give this one another.`;
      problems.push({ path: ['criteria', index, 'id'], message });
    }
    const found = criterion.matches
      ? await criterionProblems(criterion, vocabulary)
      : vocabulary.criterionProblems(criterion);
    if (found.length) problems.push(...within(['criteria', index], found));
  }
  return problems;
}

export const unknownScenario = (id: string, known: Iterable<string>): string =>
  `There is no scenario \`${id}\`. ${chooseFrom([...known], id)}`;

/** Returns a valid suite's contents, or refuses it when its parts do not fit together. */
export async function reviewed(suite: Suite): Promise<SuiteContents> {
  const contents = contentsOf(suite);
  const vocabulary = new Vocabulary(suite.agent);
  const shared = new Set(contents.criteria.map(({ id }) => id));
  const scenarioIds = new Set(contents.scenarios.map(({ id }) => id));
  const problems: Problem[] = [];
  const report = (path: Problem['path'], found: Problem[]) => {
    for (const problem of within(path, found)) if (problems.push(problem) >= MOST_PROBLEMS) refuseIfAny(problems);
  };

  for (const [index, { appliesTo = 'all', ...criterion }] of contents.criteria.entries()) {
    report(['criteria', index], await criterionProblems(criterion, vocabulary));
    for (const [place, id] of (appliesTo === 'all' ? [] : appliesTo).entries()) {
      if (scenarioIds.has(id)) continue;
      report(['criteria', index], [{ path: ['appliesTo', place], message: unknownScenario(id, scenarioIds) }]);
    }
  }
  for (const [index, scenario] of contents.scenarios.entries()) {
    report(['scenarios', index], await scenarioProblems(scenario, vocabulary, (id) => shared.has(id)));
  }
  refuseIfAny(problems);
  return contents;
}
