import { idOf, type AttemptResult, type StoredEvent } from '@greenroom/contracts';

/** The attempt that cannot settle until this event is handled. */
export function attemptWaitingOn(event: StoredEvent): string | undefined {
  if (event.type === 'ConversationEnded' || event.type === 'LateRequestRecorded') return idOf(event);
  const waits =
    event.type === 'AttemptScheduled' || event.type === 'RescoreRequested' || event.type === 'AttemptEvaluated';
  return waits ? event.data.attemptId : undefined;
}

export const abandonedBy = (consumer: string): AttemptResult => ({
  outcome: 'unresolved',
  endReason: 'interrupted',
  fault: {
    source: 'greenroom',
    kind: 'rejected',
    message: `The ${consumer} kept failing on this attempt. The server's log says why.`,
  },
  durationMs: 0,
  usage: {},
  unmet: [],
});
