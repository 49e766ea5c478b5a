// What a request that came after an evaluation does to the judge's answers and to people's reviews.
import type { JudgeRecord, Verdict } from '@greenroom/contracts';
import { outcomeOfVerdicts, type Recording } from '@greenroom/scoring';
import type { Evaluation } from './history.ts';

interface Rejudging {
  earlier: Evaluation;
  recording: Recording;
  verdictsBy: (judge?: JudgeRecord) => Promise<Verdict[]>;
  ask: () => Promise<JudgeRecord | undefined>;
}

/** The judge is paid again only if it could yet fail the attempt for a new step, and it is given no second chance. */
export async function judgeAfterLateSteps({ earlier, recording, verdictsBy, ask }: Rejudging) {
  const outcomeBy = async (judge?: JudgeRecord) => outcomeOfVerdicts(await verdictsBy(judge)).outcome;
  const standing = await outcomeBy(earlier.judge);
  const hasNewSteps = recording.transcript.some(({ step }) => step > earlier.evaluated.version);
  if (standing === 'failed' || !hasNewSteps) return earlier.judge;
  const fresh = await ask();
  return standing !== 'passed' && (await outcomeBy(fresh)) === 'passed' ? earlier.judge : fresh;
}

/** A person's pass lapses if there is now something against the criterion that they did not see. */
export const reviewsAfterLateSteps = (reviewed: readonly Verdict[], verdicts: readonly Verdict[]): Verdict[] =>
  reviewed.filter(({ id, review }) => {
    const now = verdicts.find((verdict) => verdict.id === id);
    return review?.outcome !== 'passed' || now?.outcome === 'passed' || now?.reasoning === review.original.reasoning;
  });
