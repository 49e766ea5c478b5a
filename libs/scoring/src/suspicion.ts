// After an outage, a new attempt starts by itself. That must not bury something that the agent had already done.
import type { Unmet } from '@greenroom/contracts';
import type { Criterion, PlannedCriterion } from '@greenroom/definitions';
import { leavesSuspicion } from './gap-rule.ts';
import type { Recording } from './recording.ts';
import { runChecks } from './run-checks.ts';

/** Whether an interrupted conversation left a criterion open for a reason that lies with the agent. */
export async function mayHideViolation(
  unmet: readonly Unmet[],
  criteria: readonly PlannedCriterion[],
  recording: Recording,
): Promise<boolean> {
  if (leavesSuspicion(unmet)) return true;
  const open = new Set(unmet.filter(({ outcome }) => outcome === 'unresolved').map(({ id }) => id));
  for (const criterion of criteria) if (open.has(criterion.id) && (await isSuspect(criterion, recording))) return true;
  return false;
}

/**
 * A verdict does not show all of that: one alternative may be broken already, the turn that was cut short may have been
 * the last, or a call's values may be unclear. So each part is checked by itself.
 */
async function isSuspect({ anyOf = [], turn: named, ...checks }: Criterion, recording: Recording): Promise<boolean> {
  const turn = named === 'last' ? recording.transcript.at(-1)?.turn : named;
  const unmet = (await runChecks({ ...checks, turn }, recording)).filter(({ outcome }) => outcome !== 'passed');
  if (leavesSuspicion(unmet) || unmet.some(({ gap }) => !gap)) return true;
  return (await Array.fromAsync(anyOf, (one) => isSuspect({ turn, ...one }, recording))).includes(true);
}
