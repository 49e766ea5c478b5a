import type { Message } from '@ag-ui/client';
import type { Exchange } from '../connector.ts';
import { toolResult } from '../model-input.ts';
import { givenMessages, sentText } from '../service/history.ts';
import { pausesIn, takesNoMessage } from './interrupts.ts';

export function messagesOf({ history, sessionId }: Exchange): Message[] {
  const asked = new Set<string>();
  let isAnswer = false;
  return history.flatMap(({ type, data }, step): Message | Message[] => {
    const id = `${sessionId}-${step}`;
    if (type === 'AttemptStarted')
      return givenMessages(history).map((message, index) => ({ id: `${id}-${index}`, ...message }));
    if (type === 'CustomerSpoke') return isAnswer ? [] : { id, role: 'user', content: sentText(data) };
    if (type === 'AgentReplied') {
      isAnswer = takesNoMessage(pausesIn(data.native?.interrupts));
      for (const call of data.calls ?? []) asked.add(call.id);
      return (data.native?.messages ?? []) as Message[];
    }
    if (type !== 'ToolAnswered' || !asked.delete(data.call.id)) return [];
    return { id, role: 'tool', toolCallId: data.call.id, content: toolResult(data.call), error: data.call.error };
  });
}

export const callIdsIn = (messages: Message[]): Set<string> =>
  new Set(
    messages.flatMap((message) => (message.role === 'assistant' ? (message.toolCalls ?? []) : [])).map(({ id }) => id),
  );
