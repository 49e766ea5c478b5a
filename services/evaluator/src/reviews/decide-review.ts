import type { EvaluationEventType, NewEvent, ReviewRequest } from '@greenroom/contracts';
import type { PlannedCriterion } from '@greenroom/definitions';
import { chooseFrom, Refusal, type Problem } from '@greenroom/errors';
import { refuseNewerRules, reviewed, secondOpinionsIn, outcomeOfVerdicts } from '@greenroom/scoring';
import type { Evaluation } from '../evaluation/history.ts';

/** A review is recorded as such, and then as a further evaluation, which the run takes over like any other. */
export function decideReview(
  latest: Evaluation,
  criteria: readonly PlannedCriterion[],
  { criterionId, outcome, note }: ReviewRequest,
  actor: string,
): NewEvent<EvaluationEventType>[] {
  refuseNewerRules(latest);
  const ids = latest.verdicts.map(({ id }) => id);
  if (!ids.includes(criterionId)) {
    const problem: Problem = { code: 'unknown_name', path: ['criterionId'], message: chooseFrom(ids, criterionId) };
    throw new Refusal('invalid', 'The attempt has no such criterion.', [problem]);
  }
  const verdicts = latest.verdicts.map((verdict) =>
    verdict.id === criterionId ? reviewed(verdict, { outcome, note, actor }) : verdict,
  );
  const summary = outcomeOfVerdicts(verdicts);
  const result = {
    ...latest.result,
    ...summary,
    usage: {},
    rescoreFault: undefined,
    analysis: summary.outcome === 'failed' ? latest.result.analysis : undefined,
    secondOpinions: secondOpinionsIn(verdicts, criteria),
  };
  return [
    { type: 'VerdictReviewed', data: { criterionId, outcome, note } },
    { type: 'AttemptEvaluated', data: { ...latest, verdicts, result, requests: undefined } },
  ];
}
