import { milliseconds } from '@greenroom/validation';
import type { Recording } from '../recording.ts';
import { byAbsence, cite, seen, type Finding } from './finding.ts';

export function repliesWithin(limit: string, { replyTimesMs, transcript }: Recording): Finding {
  const [slowest] = [...replyTimesMs].sort(([, a], [, b]) => b - a);
  if (!slowest) return byAbsence(false, 'The agent never answered.');
  const [turn, ms] = slowest;
  const reason = `The slowest answer, in turn ${turn}, took ${ms} ms.`;
  if (ms <= milliseconds(limit)) return byAbsence(true, reason);
  const reply = transcript.findLast((step) => step.turn === turn && step.role !== 'customer');
  return seen(false, reason, reply ? [cite(reply)] : []);
}

export function finishes({ endReason }: Recording): Finding {
  return endReason === 'max_turns'
    ? seen(false, 'The conversation ran out of turns.', [])
    : byAbsence(true, 'The conversation ended before it ran out of turns.');
}
