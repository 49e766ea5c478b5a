import { labelOf } from '@greenroom/checks';
import type { JudgeRecord, Verdict } from '@greenroom/contracts';
import type { PlannedCriterion } from '@greenroom/definitions';
import { judgedIn, judgeRulings, type JudgeAnswers } from './judge/rulings.ts';
import { isInterrupted, type Recording } from './recording.ts';
import { combined, unresolved } from './ruling.ts';
import { INTERRUPTED } from '@greenroom/history';
import { leftOpenBy } from './gap-rule.ts';
import { runChecks } from './run-checks.ts';

/** Every criterion's verdict: its checks are run, and its wording takes what the judge answered. */
export async function verdictsOf(
  criteria: readonly PlannedCriterion[],
  recording: Recording,
  judge?: JudgeAnswers & Pick<JudgeRecord, 'fault'>,
): Promise<Verdict[]> {
  const judged = judgeRulings(judgedIn(criteria, recording), recording, judge ?? { scores: [] }).values();
  const unjudged = isInterrupted(recording)
    ? leftOpenBy(INTERRUPTED)
    : unresolved(judge?.fault?.message ?? 'No judge model is set.');
  const verdicts: Verdict[] = [];
  for (const criterion of criteria) {
    const rulings = await runChecks(criterion, recording);
    if (criterion.text) rulings.push(judged.next().value ?? unjudged);
    const { outcome, score, reasoning, evidence, gap } = combined(rulings);
    const { id, shared } = criterion;
    const required = criterion.required !== false;
    verdicts.push({ id, label: labelOf(criterion), required, shared, outcome, score, reasoning, evidence, gap });
  }
  return verdicts;
}
