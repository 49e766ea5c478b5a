import type { CriterionOutcome, Decision, Review, SecondOpinion, Verdict } from '@greenroom/contracts';
import { hasChecks, type PlannedCriterion } from '@greenroom/definitions';

/** The verdict once a person has had their say. A later review replaces an earlier one; the original stays. */
export function reviewed(verdict: Verdict, { outcome, note, actor, madeOn }: Omit<Review, 'original'>): Verdict {
  const original = verdict.review?.original ?? {
    outcome: verdict.outcome,
    score: verdict.score,
    reasoning: verdict.reasoning,
  };
  const reasoning = `${madeOn === outcome ? 'Confirmed' : 'Overruled'} by ${actor}: ${note}`;
  const ruling = outcome === original.outcome ? original : { outcome, score: outcome === 'passed' ? 10 : 0, reasoning };
  const since = madeOn && madeOn !== original.outcome && { madeOn };
  return { ...verdict, ...ruling, review: { outcome, note, actor, original, ...since } };
}

/** Carries reviews over from the earlier verdicts with the same ids. Each stays what it was when it was made. */
export function withReviewsOf(earlier: readonly Verdict[], verdicts: Verdict[]): Verdict[] {
  const reviews = new Map(earlier.map(({ id, review }) => [id, review]));
  return verdicts.map((verdict) => {
    const review = reviews.get(verdict.id);
    return review ? reviewed(verdict, { madeOn: review.original.outcome, ...review }) : verdict;
  });
}

/** A judge that found a criterion not applicable neither passed nor failed it. */
export const secondOpinion = (judge: CriterionOutcome, person: Decision): SecondOpinion => ({
  judge: judge === 'not_applicable' ? 'unresolved' : judge,
  person,
});

/** Only a criterion that the judge decides alone says anything about the judge. */
export function secondOpinionsIn(verdicts: readonly Verdict[], criteria: readonly PlannedCriterion[]) {
  const opinions = verdicts.flatMap(({ review }, index) =>
    review && !hasChecks(criteria[index]!) ? secondOpinion(review.original.outcome, review.outcome) : [],
  );
  return opinions.length ? opinions : undefined;
}
