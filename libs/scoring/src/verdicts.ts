import { labelOf } from '@greenroom/checks';
import type { JudgeRecord, Verdict } from '@greenroom/contracts';
import type { PlannedCriterion } from '@greenroom/definitions';
import { judgedIn, judgeRulings, type JudgeAnswers } from './judge/rulings.ts';
import { isInterrupted, type Recording } from './recording.ts';
import { combined, unresolved } from './ruling.ts';
import { INTERRUPTED, runChecks } from './run-checks.ts';

/** Every criterion's verdict: its checks are run, and its wording takes what the judge answered. */
export async function verdictsOf(
  criteria: readonly PlannedCriterion[],
  recording: Recording,
  judge?: JudgeAnswers & Pick<JudgeRecord, 'fault'>,
): Promise<Verdict[]> {
  const judged = judgeRulings(judgedIn(criteria, recording), recording, judge ?? { scores: [] }).values();
  const whyUnjudged = isInterrupted(recording) ? INTERRUPTED : (judge?.fault?.message ?? 'No judge model is set.');
  const verdicts: Verdict[] = [];
  for (const criterion of criteria) {
    const rulings = await runChecks(criterion, recording);
    if (criterion.text) rulings.push(judged.next().value ?? unresolved(whyUnjudged));
    const { outcome, score, reasoning, evidence } = combined(rulings);
    const { id, shared } = criterion;
    const required = criterion.required !== false;
    verdicts.push({ id, label: labelOf(criterion), required, shared, outcome, score, reasoning, evidence });
  }
  return verdicts;
}
