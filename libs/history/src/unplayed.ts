// What a stop left unplayed. A rescore, or a retry of other conversations, must not make the run look whole.
import { parseAttemptId, type RunEventType, type RunStop, type StoredEvent } from '@greenroom/contracts';

export interface Unplayed {
  stop: RunStop;
  /** How many conversations were never begun. */
  skipped: number;
  /** The indexes of those that were under way, of which the concurrency limit keeps the number small. */
  cutOff: number[];
}

/** The stop that left conversations unplayed, for as long as any still is. */
export const standingStop = (unplayed?: Unplayed): RunStop | undefined =>
  unplayed && (unplayed.skipped || unplayed.cutOff.length) ? unplayed.stop : undefined;

export function evolveUnplayed(
  unplayed: Unplayed | undefined,
  { type, data }: StoredEvent<RunEventType>,
): Unplayed | undefined {
  if (type === 'RunStopped' && !standingStop(unplayed)) return { stop: data.stop, skipped: 0, cutOff: [] };
  if (!unplayed) return undefined;
  switch (type) {
    case 'ConversationSkipped':
      return { ...unplayed, skipped: unplayed.skipped + 1 };
    case 'AttemptScheduled': {
      const wasSkipped = data.trigger === 'request' && parseAttemptId(data.attemptId).number === 1;
      return wasSkipped ? { ...unplayed, skipped: unplayed.skipped - 1 } : unplayed;
    }
    case 'AttemptSettled': {
      const { index } = data.conversation;
      const isCutOff = data.result.outcome === 'unresolved' && data.result.fault?.kind === 'stopped';
      if (isCutOff === unplayed.cutOff.includes(index)) return unplayed;
      const cutOff = isCutOff ? [...unplayed.cutOff, index] : unplayed.cutOff.filter((other) => other !== index);
      return { ...unplayed, cutOff };
    }
    default:
      return unplayed;
  }
}
