import type { EndState } from '@greenroom/checks';
import type { AttemptEventType, EndReason, Fault, Gap, Step, StoredEvent, Usage } from '@greenroom/contracts';
import { gapsOf, transcriptOf } from '@greenroom/history';

/** A conversation that has ended: everything that is scored. */
export interface Recording {
  /** Without the agent's thoughts, which are neither said nor done. */
  transcript: Step[];
  gaps: Gap[];
  /** By turn: from the customer's message to the agent's last answer. */
  replyTimesMs: Map<number, number>;
  /** By step: the reply that asked for it, along with any other calls, before seeing a response to one. */
  askedAt?: Map<number, number>;
  endReason: EndReason;
  fault?: Fault;
  usage: Usage;
  durationMs: number;
  world?: EndState;
}

/** Folds an attempt's events. One that stops short of its end counts as interrupted. */
export function recordingOf(events: readonly StoredEvent<AttemptEventType>[], world?: EndState): Recording {
  const transcript = transcriptOf(events).filter(({ role }) => role !== 'thought');
  const replyTimesMs = new Map<number, number>();
  const askedAt = new Map<number, number>();
  const rounds = new Map<string, number>();
  let asking: number | undefined;
  /** Just before the first of the latest calls that the agent ran together. */
  let roundStart = 0;
  for (const { type, data, version } of events) {
    const traced = 'traced' in data ? data.traced : undefined;
    const isParallel = 'parallel' in data && data.parallel;
    if (type === 'ToolAnswered' && !traced && !isParallel) roundStart = version - 0.5;
    // A call that the agent ran itself is of a later reply than the one that asked.
    if (type === 'ToolAnswered' && data.call.origin === 'observed') asking = undefined;
    if (traced) {
      // No reply asked for a traced call. Its round was asked for just before the first of its calls.
      if (traced.round && !rounds.has(traced.round)) rounds.set(traced.round, version - 0.5);
      if (traced.round) askedAt.set(version, rounds.get(traced.round)!);
    } else if (isParallel) askedAt.set(version, roundStart);
    else if (type === 'AgentReplied') {
      asking = data.calls?.some(({ parallel }) => parallel) ? roundStart : data.calls?.length ? version : undefined;
    } else if (type === 'CustomerSpoke' || type === 'ConversationEnded') asking = undefined;
    else if (asking && !(type === 'ToolAnswered' && data.viaEndpoint)) askedAt.set(version, asking);
    if (type === 'AgentReplied' || type === 'ReplyAbandoned') replyTimesMs.set(data.turn, data.latencyMs);
  }
  const ended = events.findLast((event) => event.type === 'ConversationEnded');
  const { endReason = 'interrupted', fault, usage = {}, durationMs = 0 } = ended?.data ?? {};
  return {
    transcript,
    gaps: gapsOf(events, transcript),
    replyTimesMs,
    askedAt,
    endReason,
    fault,
    usage,
    durationMs,
    world,
  };
}

export const isInterrupted = ({ endReason }: Recording): boolean => endReason === 'interrupted';

/** Without the steps that came after the conversation had ended. */
export const onTime = (recording: Recording): Recording => ({
  ...recording,
  transcript: recording.transcript.filter(({ late }) => !late),
});
