import type { Conversation, RunEventType, StoredEvent } from '@greenroom/contracts';
import { decisionOf } from './deciding-attempt.ts';

export type ConversationEvent = StoredEvent<
  'AttemptScheduled' | 'AttemptSettled' | 'RescoreRequested' | 'RescoreAbandoned' | 'ConversationSkipped'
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
    case 'RescoreAbandoned':
      return { ...conversation, running: false };
    case 'ConversationSkipped':
      return { ...conversation, outcome: 'unresolved', firstOutcome: 'unresolved' };
    case 'AttemptSettled': {
      const { attemptId, result, seal } = data;
      const attempts = conversation.attempts.map((attempt) =>
        attempt.id === attemptId ? { ...attempt, result, seal } : attempt,
      );
      const decision = decisionOf(attempts, data);
      if (!decision) return { ...conversation, attempts };
      const { attempt, outcome, recovered } = decision;
      const latest = attempts.at(-1);
      const decidedBy = attempt === latest ? undefined : attempt.id;
      const running = conversation.running && latest?.id !== attemptId;
      const firstOutcome = conversation.firstOutcome ?? outcome;
      return {
        ...conversation,
        outcome,
        decidedBy,
        firstOutcome,
        score: attempt.result?.score,
        running,
        recovered,
        attempts,
      };
    }
  }
}
