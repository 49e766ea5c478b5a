// The one rule for which attempt gives a conversation its outcome.
import type { AttemptResult, EventData, Fault, Trigger } from '@greenroom/contracts';

/** What the rule needs to know of an attempt. Its result is absent until it has been settled. */
export interface Tried {
  trigger: Trigger;
  result?: Pick<AttemptResult, 'outcome' | 'mayHideViolation'> & { fault?: Pick<Fault, 'source' | 'kind'> };
}

/** Just that much of a result, for those who keep one for every attempt of a run. */
export const inBrief = ({ outcome, mayHideViolation, fault }: AttemptResult): NonNullable<Tried['result']> => ({
  outcome,
  mayHideViolation,
  fault: fault && { source: fault.source, kind: fault.kind },
});

/** The latest try: an attempt that was asked for, and the automatic ones that followed it. And the attempts before. */
function splitLastTry<A extends Tried>(attempts: readonly A[]): [earlier: A[], last: A[]] {
  const start = Math.max(
    0,
    attempts.findLastIndex(({ trigger }) => trigger !== 'recovery'),
  );
  return [attempts.slice(0, start), attempts.slice(start)];
}

/** The attempts that have a say, or could get one if they were evaluated again. */
export function attemptsThatCount<A extends Tried>(attempts: readonly A[]): A[] {
  const [earlier, last] = splitLastTry(attempts);
  const result = last.at(-1)?.result;
  const isFinal = result && result.outcome !== 'unresolved' && !result.fault;
  return isFinal || !earlier.length ? last : [...attemptsThatCount(earlier), ...last];
}

/** It was cut short, and casts no doubt on the agent. One that Greenroom gave up on may hold anything. */
function saysNothing({ result }: Tried): boolean {
  if (!result?.fault || result.mayHideViolation) return false;
  const { source, kind } = result.fault;
  return !(source === 'agent' && kind === 'misbehaviour') && !(source === 'greenroom' && kind === 'rejected');
}

function decidingAmong<A extends Tried>(attempts: readonly A[]): A {
  const [earlier, last] = splitLastTry(attempts);
  const latest = last.at(-1)!;
  const outcome = latest.result?.outcome;
  // An automatic new attempt never hides a violation, even one that is found afterwards.
  const own =
    last.findLast(({ result }) => result?.outcome === 'failed') ??
    last.find(({ result }) => outcome === 'passed' && result?.outcome === 'unresolved' && result.mayHideViolation) ??
    latest;
  if (own.result?.outcome !== 'unresolved' || !earlier.length) return own;

  // A retry that gave no verdict leaves a failure standing, and a pass too unless it gave cause for doubt.
  const before = decidingAmong(earlier);
  const stands =
    before.result?.outcome === 'failed' || (before.result?.outcome === 'passed' && last.every(saysNothing));
  return stands ? before : own;
}

/** What a conversation comes to once one of its attempts has been settled; nothing while its latest is under way. */
export function decisionOf<A extends Tried>(
  attempts: readonly A[],
  { recovering, latestDecides }: Pick<EventData['AttemptSettled'], 'recovering' | 'latestDecides'>,
) {
  const latest = attempts.at(-1);
  if (recovering || !latest?.result) return undefined;
  const attempt = latestDecides ? latest : decidingAmong(attempts);
  const { outcome } = attempt.result!;
  const neededAnother = attempts.length > 1 && (latestDecides || attempts[0]!.result?.outcome !== 'passed');
  return { attempt, outcome, recovered: outcome === 'passed' && neededAnother };
}
