import type { SharedCriterion } from './criterion.ts';
import { contentsOf, refuseOversized, sharedCriteriaOf, type SuiteContents } from './plan.ts';
import { within, type Problem } from './refusal.ts';
import { Reviewer } from './reviewer.ts';
import { chooseFrom } from './suggest.ts';
import type { Suite } from './suite.ts';

export const unknownScenario = (id: string, known: Iterable<string>): string =>
  `There is no scenario \`${id}\`. ${chooseFrom([...known], id)}`;

export function* unknownAssignees(
  path: Problem['path'],
  { appliesTo = 'all' }: SharedCriterion,
  scenarios: Pick<ReadonlySet<string>, 'has' | 'keys'>,
): Generator<Problem> {
  for (const [index, id] of (appliesTo === 'all' ? [] : appliesTo).entries()) {
    if (!scenarios.has(id))
      yield { path: [...path, 'appliesTo', index], message: unknownScenario(id, scenarios.keys()) };
  }
}

function* problemsIn({ criteria, scenarios }: SuiteContents, reviewer: Reviewer): Generator<Problem> {
  const sharedIds = new Set(criteria.map(({ id }) => id));
  const scenarioIds = new Set(scenarios.map(({ id }) => id));
  const expecting = sharedCriteriaOf(criteria.filter(({ returns }) => returns));
  yield* reviewer.inAgent(['agent']);
  for (const [index, criterion] of criteria.entries()) {
    yield* within(['criteria', index], reviewer.inCriterion(criterion));
    yield* unknownAssignees(['criteria', index], criterion, scenarioIds);
  }
  for (const [index, scenario] of scenarios.entries()) {
    yield* reviewer.inScenario(['scenarios', index], scenario, expecting(scenario.id), (id) => sharedIds.has(id));
  }
}

/** Returns a valid suite's contents, or refuses it when its parts do not fit together. */
export async function reviewed(suite: Suite): Promise<SuiteContents> {
  const contents = contentsOf(suite);
  refuseOversized(contents);
  const reviewer = new Reviewer(suite.agent);
  await reviewer.review(() => reviewer.refuse(problemsIn(contents, reviewer)), contents.scenarios.length);
  return contents;
}
