import { setTimeout } from 'node:timers/promises';
import { checksOf } from '@greenroom/checks';
import type { Criterion } from '@greenroom/definitions';

const GRACE_MS = 250;

/** Whether one more call or report could turn this criterion's pass into a failure. */
export const limitsSteps = (criterion: Criterion): boolean => checksOf(criterion).some((check) => check.forbidsSteps());

/** An agent may start a call and reply without waiting for it, so the call can arrive just after the last reply. */
export async function awaitLateCalls(criteria: Criterion[]): Promise<void> {
  if (criteria.some(limitsSteps)) await setTimeout(GRACE_MS);
}
