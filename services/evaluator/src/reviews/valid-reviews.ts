import { isDeepStrictEqual } from 'node:util';
import type { Verdict } from '@greenroom/contracts';
import { namesCheck, type PlannedCriterion, type PlannedScenario } from '@greenroom/definitions';

const demandsOf = ({ required: _required, passScore: _passScore, shared: _shared, ...demands }: PlannedCriterion) =>
  demands;

/** A review outlives a rescore for as long as its criterion asks the same, or a new judge would undo it unnoticed. */
export function reviewsStillValid(
  verdicts: readonly Verdict[],
  then: PlannedScenario,
  now: PlannedScenario,
): Verdict[] {
  const isSameCode = then.world?.codeId === now.world?.codeId;
  const standing = now.criteria.filter((criterion) => isSameCode || !namesCheck(criterion));
  return verdicts.filter(
    ({ review }, index) =>
      review && standing.some((criterion) => isDeepStrictEqual(demandsOf(criterion), demandsOf(then.criteria[index]!))),
  );
}
