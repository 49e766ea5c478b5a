import type { EventLog } from '@greenroom/backend';
import {
  attemptStream,
  evaluationStream,
  type AttemptEventType,
  type AttemptReport,
  type AttemptSummary,
  type Conversation,
  type ConversationReport,
  type EvaluationEventType,
  type StoredEvent,
} from '@greenroom/contracts';
import { transcriptOf } from './transcript.ts';

/** An attempt in full, with the evaluations that its run has sealed. */
export function attemptReport(
  { id, trigger, result, seal }: AttemptSummary,
  steps: readonly StoredEvent<AttemptEventType>[],
  evaluationEvents: readonly StoredEvent<EvaluationEventType>[],
): AttemptReport {
  const evaluations = evaluationEvents
    .slice(0, seal?.evaluation.version ?? 0)
    .filter((event) => event.type === 'AttemptEvaluated')
    .map(({ data, time }) => ({
      outcome: data.result.outcome,
      criteria: data.verdicts,
      judgeModel: data.judge?.model,
      at: time,
    }));
  const latest = evaluations.pop();
  const { outcome, score, endReason, fault, durationMs, rejectedToolCall, analysis } = result ?? {};
  return {
    id,
    trigger,
    outcome,
    score,
    endReason,
    fault,
    durationMs,
    rejectedToolCall,
    analysis,
    visibility: steps.find((event) => event.type === 'AttemptStarted')?.data.visibility,
    judgeModel: latest?.judgeModel,
    criteria: latest?.criteria ?? [],
    earlierEvaluations: evaluations,
    transcript: transcriptOf(steps),
  };
}

/** Transcripts and verdicts are stored once, in the log, so a report reads them from there. */
export async function readConversationReport(
  log: Pick<EventLog, 'read'>,
  tenant: string,
  conversation: Conversation,
): Promise<ConversationReport> {
  const attempts = conversation.attempts.map(async (attempt) => {
    const [steps, evaluations] = await Promise.all([
      log.read<AttemptEventType>(attemptStream(tenant, attempt.id)),
      log.read<EvaluationEventType>(evaluationStream(tenant, attempt.id)),
    ]);
    return attemptReport(attempt, steps, evaluations);
  });
  return { ...conversation, attempts: await Promise.all(attempts) };
}
