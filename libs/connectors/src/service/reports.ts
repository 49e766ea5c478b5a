import { FaultError } from '@greenroom/contracts';
import { isObject } from '@greenroom/json';
import { gap, reported } from '../acts.ts';
import type { Act } from '../connector.ts';

/** A report inside a reply. A handoff of an unknown kind is a gap, so that the rest of the reply is still evidence. */
export function reportedInReply(report: unknown): Act[] {
  if (!isObject(report)) return [];
  try {
    return reported(report);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return [...reported({ ...report, handoff: null }), gap('unread', error.message, ['handoffs'])];
  }
}
