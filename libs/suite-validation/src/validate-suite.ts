import {
  contentsOf,
  refuseOversized,
  sharedCriteriaOf,
  type SavedWorld,
  type SharedCriterion,
  type Suite,
  type SuiteContents,
} from '@greenroom/definitions';
import { chooseFrom, within, type Problem } from '@greenroom/errors';
import { SuiteValidator } from './suite-validator.ts';

export const unknownScenario = (id: string, known: Iterable<string>): string =>
  `There is no scenario \`${id}\`. ${chooseFrom([...known], id)}`;

export function* unknownAssignees(
  path: Problem['path'],
  { appliesTo = 'all' }: SharedCriterion,
  scenarios: Pick<ReadonlySet<string>, 'has' | 'keys'>,
): Generator<Problem> {
  for (const [index, id] of (appliesTo === 'all' ? [] : appliesTo).entries()) {
    if (!scenarios.has(id))
      yield {
        code: 'unknown_name',
        path: [...path, 'appliesTo', index],
        message: unknownScenario(id, scenarios.keys()),
      };
  }
}

function* problemsIn({ criteria, scenarios }: SuiteContents, validator: SuiteValidator): Generator<Problem> {
  const sharedIds = new Set(criteria.map(({ id }) => id));
  const scenarioIds = new Set(scenarios.map(({ id }) => id));
  const expecting = sharedCriteriaOf(
    criteria.filter((one) => one.returns ?? one.placeholders ?? one.state ?? one.endsLike ?? one.anyOf),
  );
  yield* validator.inAgent(['agent']);
  for (const [index, criterion] of criteria.entries()) {
    yield* within(['criteria', index], validator.inShared(criterion));
    yield* unknownAssignees(['criteria', index], criterion, scenarioIds);
  }
  for (const [index, scenario] of scenarios.entries()) {
    yield* validator.inScenario(['scenarios', index], scenario, expecting(scenario.id), (id) => sharedIds.has(id));
  }
}

/** Returns a valid suite's contents, or refuses it when its parts do not fit together. `world` is its own, loaded. */
export async function validatedContents(suite: Suite, world?: SavedWorld): Promise<SuiteContents> {
  const contents = contentsOf(suite);
  refuseOversized(contents);
  const validator = new SuiteValidator(suite.agent, world);
  await validator.validate(() => validator.refuse(problemsIn(contents, validator)), contents.scenarios.length);
  return contents;
}
