import { FaultError } from '@greenroom/contracts';
import { isObject, type Json } from '@greenroom/json';
import { gap, reported } from '../acts.ts';
import type { Act } from '../connector.ts';
import { isBlank } from './leftovers.ts';

const DECIDING_KEY = /^((is_?)?(required|needed|requested)|type|kind)$/i;

/** `"none"`, or `{ "required": false }` with nothing else set but a reason. `{ "urgent": false }` may well be a handoff. */
function deniesHandoff(value: Json | undefined): boolean {
  if (!isObject(value)) return value === false || (typeof value === 'string' && value !== '' && isBlank(value));
  const fields = Object.entries(value);
  return (
    fields.some(([key, field]) => DECIDING_KEY.test(key) && deniesHandoff(field)) &&
    fields.every(([key, field]) => key === 'reason' || isBlank(field))
  );
}

/** A report inside a reply. A handoff of an unknown kind is a gap, so that the rest of the reply is still evidence. */
export function reportedInReply(report: unknown): Act[] {
  if (!isObject(report)) return [];
  try {
    return reported(deniesHandoff(report.handoff) ? { ...report, handoff: null } : report);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return [...reported({ ...report, handoff: null }), gap('unread', error.message, ['handoffs'])];
  }
}
