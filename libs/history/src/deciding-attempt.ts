// The one rule for which attempt gives a conversation its outcome.
import type { AttemptResult, EventData, Trigger } from '@greenroom/contracts';

/** What the rule needs to know of an attempt. Its result is absent until it has been settled. */
export interface Tried {
  trigger: Trigger;
  result?: Pick<AttemptResult, 'outcome' | 'mayHideViolation'>;
}

/** The latest attempt that was asked for, and the automatic ones that followed it. Only these have a say. */
export const attemptsThatCount = <A extends Tried>(attempts: readonly A[]): A[] =>
  attempts.slice(
    Math.max(
      0,
      attempts.findLastIndex(({ trigger }) => trigger !== 'recovery'),
    ),
  );

/**
 * What a conversation comes to once one of its attempts has been settled; nothing while its latest is under way.
 * The latest decides, but an automatic new attempt never hides a violation, even one that is found afterwards.
 */
export function decisionOf<A extends Tried>(
  attempts: readonly A[],
  { recovering, latestDecides }: Pick<EventData['AttemptSettled'], 'recovering' | 'latestDecides'>,
) {
  const latest = attempts.at(-1);
  if (recovering || !latest?.result) return undefined;
  const { outcome } = latest.result;
  const counted = latestDecides || outcome === 'failed' ? [] : attemptsThatCount(attempts);
  const attempt =
    counted.find(({ result }) => result?.outcome === 'failed') ??
    counted.find(({ result }) => outcome === 'passed' && result?.outcome === 'unresolved' && result.mayHideViolation) ??
    latest;
  const decided = attempt.result!.outcome;
  return { attempt, outcome: decided, recovered: decided === 'passed' && attempts.length > 1 };
}
