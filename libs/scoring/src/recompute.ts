import type { AttemptEventType, EventData, StoredEvent, Verdict } from '@greenroom/contracts';
import type { PlannedCriterion } from '@greenroom/documents';
import { standingOf, type Standing } from './outcome.ts';
import { recordingOf } from './recording.ts';
import { withReviewsOf } from './review.ts';
import { verdictsOf } from './verdicts.ts';

/**
 * Works a past evaluation out again, with no call: checks are rerun, and of the evaluation only the judge's scores and
 * people's reviews are taken. `criteria` are those of the scenario that it names.
 */
export async function recompute(
  criteria: readonly PlannedCriterion[],
  attempt: readonly StoredEvent<AttemptEventType>[],
  evaluation: Pick<EventData['AttemptEvaluated'], 'judge' | 'verdicts'>,
): Promise<Standing & { verdicts: Verdict[] }> {
  const unreviewed = await verdictsOf(criteria, recordingOf(attempt), evaluation.judge);
  const verdicts = withReviewsOf(evaluation.verdicts, unreviewed);
  return { ...standingOf(verdicts), verdicts };
}
