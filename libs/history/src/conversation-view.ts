import { parseAttemptId, type Conversation, type RunEventType, type StoredEvent } from '@greenroom/contracts';

export type ConversationEvent = StoredEvent<
  'AttemptScheduled' | 'AttemptSettled' | 'RescoreRequested' | 'ConversationSkipped'
>;

export const isConversationEvent = (event: StoredEvent<RunEventType>): event is ConversationEvent =>
  'conversation' in event.data;

export function evolveConversation(before: Conversation | undefined, { type, data }: ConversationEvent): Conversation {
  const conversation = before ?? { ...data.conversation, running: false, recovered: false, attempts: [] };
  switch (type) {
    case 'AttemptScheduled': {
      const attempts = [...conversation.attempts, { id: data.attemptId, trigger: data.trigger }];
      return { ...conversation, running: true, attempts };
    }
    case 'RescoreRequested':
      return { ...conversation, running: true };
    case 'ConversationSkipped':
      return { ...conversation, outcome: 'unresolved', firstOutcome: 'unresolved' };
    case 'AttemptSettled': {
      const { attemptId, result, seal, recovering } = data;
      const attempts = conversation.attempts.map((attempt) =>
        attempt.id === attemptId ? { ...attempt, result, seal } : attempt,
      );
      if (recovering || attempts.at(-1)?.id !== attemptId) return { ...conversation, attempts };
      const { outcome, score } = result;
      const recovered = outcome === 'passed' && parseAttemptId(attemptId).number > 1;
      const firstOutcome = conversation.firstOutcome ?? outcome;
      return { ...conversation, outcome, firstOutcome, score, running: false, recovered, attempts };
    }
  }
}
