import type { AttemptEventType, EndReason, Fault, Step, StoredEvent, Usage, Visibility } from '@greenroom/contracts';
import { transcriptOf } from '@greenroom/history';

/** A conversation that has ended: everything that is scored. */
export interface Recording {
  transcript: Step[];
  visibility: Visibility;
  /** By turn: from the customer's message to the agent's last answer. */
  replyTimesMs: Map<number, number>;
  endReason: EndReason;
  fault?: Fault;
  usage: Usage;
  durationMs: number;
}

/** Folds an attempt's events. One that stops short of its end counts as interrupted. */
export function recordingOf(events: readonly StoredEvent<AttemptEventType>[]): Recording {
  const recording: Recording = {
    transcript: transcriptOf(events),
    visibility: { tools: false, routing: false, handoffs: false },
    replyTimesMs: new Map(),
    endReason: 'interrupted',
    usage: {},
    durationMs: 0,
  };
  for (const { type, data } of events) {
    if (type === 'AttemptStarted') recording.visibility = data.visibility;
    if (type === 'AgentReplied') recording.replyTimesMs.set(data.turn, data.latencyMs);
    if (type === 'ConversationEnded') Object.assign(recording, data);
  }
  return recording;
}

export const isInterrupted = ({ endReason }: Recording): boolean => endReason === 'interrupted';

/** The agent neither said nor did anything. */
export const isSilent = ({ transcript }: Recording): boolean =>
  transcript.every(({ role, text }) => role === 'customer' || !text.trim());
