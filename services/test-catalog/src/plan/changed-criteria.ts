import { isDeepStrictEqual } from 'node:util';
import { namesCheck, type PlannedScenario } from '@greenroom/definitions';

/** All that a rescore takes from a scenario. Its name, its customer and the order of its criteria are no part of it. */
const demandsOf = ({ criteria, guidance, world }: PlannedScenario) => ({
  criteria: new Map(criteria.map(({ id, required = true, ...rest }) => [id, { ...rest, required }])),
  guidance: criteria.some(({ text }) => text) ? guidance?.judge : undefined,
  code: criteria.some(namesCheck) ? world?.codeId : undefined,
});

/** Tells whether a scenario is one of `earlier`, and would be judged otherwise now. Both come with their guidance and world. */
export function criteriaChangedSince(earlier: PlannedScenario[]): (now: PlannedScenario) => boolean {
  const byId = new Map(earlier.map((scenario) => [scenario.id, scenario]));
  // A stored plan has been through JSON, which drops fields that are undefined.
  const asStored = (scenario: PlannedScenario) => JSON.parse(JSON.stringify(scenario)) as PlannedScenario;
  return (now) => {
    const then = byId.get(now.id);
    return then !== undefined && !isDeepStrictEqual(demandsOf(asStored(then)), demandsOf(asStored(now)));
  };
}
