import type { EventLog } from '@greenroom/backend';
import {
  attemptStream,
  evaluationStream,
  type AttemptEventType,
  type Conversation,
  type ConversationReport,
  type EvaluationEventType,
} from '@greenroom/contracts';
import { attemptReport } from '@greenroom/history';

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
