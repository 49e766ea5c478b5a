import type { Json, JsonObject } from '@greenroom/json';
import type { AttemptEvent, Exchange } from '../connector.ts';

/** The latest value that the connector kept under this name. */
export function savedValue(history: readonly AttemptEvent[], name: string): Json | undefined {
  const holds = (event: AttemptEvent): event is AttemptEvent<'AgentReplied'> =>
    event.type === 'AgentReplied' && event.data.native?.[name] !== undefined;
  return history.findLast(holds)?.data.native?.[name];
}

export interface PlainMessage extends JsonObject {
  role: 'user' | 'assistant';
  content: string;
}

/** The scenario's opening history, which goes ahead of the conversation's own messages in each request. */
export function givenMessages([first]: readonly AttemptEvent[]): PlainMessage[] {
  const given = first?.type === 'AttemptStarted' ? first.data.history : undefined;
  return (given ?? []).map(({ customer, agent }) => ({
    role: customer ? 'user' : 'assistant',
    content: customer ?? agent!,
  }));
}

/** What the agent gets of a customer's message. For the press of a button, that is its payload. */
export const sentText = ({ text, payload = text }: AttemptEvent<'CustomerSpoke'>['data']): string => payload;

/** The message to be answered. There is none when the agent speaks first. */
export function lastMessage(history: readonly AttemptEvent[]): string | undefined {
  const last = history.findLast((event) => event.type === 'CustomerSpoke');
  return last && sentText(last.data);
}

/** What a service is told beside the message, in every protocol. */
export const turnContext = ({ sessionId, context = {}, channel, tools, traceparent }: Exchange): JsonObject => ({
  sessionId,
  context,
  channel,
  tools: { ...tools },
  ...(traceparent && { traceparent }),
});
