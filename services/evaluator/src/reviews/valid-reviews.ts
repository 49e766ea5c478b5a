import { isDeepStrictEqual } from 'node:util';
import type { Verdict } from '@greenroom/contracts';
import type { PlannedCriterion } from '@greenroom/definitions';

const demandsOf = ({ required: _required, passScore: _passScore, shared: _shared, ...demands }: PlannedCriterion) =>
  demands;

/** A review outlives a rescore for as long as its criterion asks the same, or a new judge would undo it unnoticed. */
export function reviewsStillValid(
  verdicts: readonly Verdict[],
  then: readonly PlannedCriterion[],
  now: readonly PlannedCriterion[],
): Verdict[] {
  return verdicts.filter(
    ({ review }, index) =>
      review && now.some((criterion) => isDeepStrictEqual(demandsOf(criterion), demandsOf(then[index]!))),
  );
}
