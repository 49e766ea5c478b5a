// Fills an `http` agent's requests in.
import type { HistoryShape, SessionRequest } from '@greenroom/definitions';
import { asText, fillTemplate, fillText, type Json, type JsonObject } from '@greenroom/json';
import type { Exchange } from '../connector.ts';
import { givenMessages, sentText } from '../service/history.ts';
import type { AgentRequest } from '../service/turn-client.ts';

const ACCEPT = { accept: 'application/json, text/event-stream' };
const USUAL_SHAPE = {
  user: { role: 'user', content: '{{text}}' },
  assistant: { role: 'assistant', content: '{{text}}' },
};

/** The conversation in the API's own shape: as `messages`, and as `history` without the message to be answered. */
export function dialogueOf({ history, sessionId }: Exchange, shape: HistoryShape = {}): JsonObject {
  const said = history.flatMap(({ type, data }) => {
    if (type === 'AttemptStarted') return givenMessages(history).map(({ role, content }) => ({ role, text: content }));
    if (type === 'CustomerSpoke') return { role: 'user' as keyof HistoryShape, text: sentText(data) };
    return type === 'AgentReplied' && data.text !== undefined ? { role: 'assistant' as const, text: data.text } : [];
  });
  const messages = said.map(({ role, text }, index): Json =>
    fillTemplate(shape[role] ?? USUAL_SHAPE[role], { text, id: `${sessionId}-${index + 1}` }),
  );
  return { messages, history: said.at(-1)?.role === 'user' ? messages.slice(0, -1) : messages };
}

export function filled(
  { url, method = 'POST', body = {} }: SessionRequest,
  headers: Record<string, string>,
  values: JsonObject,
): AgentRequest {
  const address = new URL(fillText(url, values, (text) => encodeURIComponent(text.toWellFormed())));
  // A WebSocket has no content type, and many take the bare text.
  const write = address.protocol.startsWith('ws') ? asText : JSON.stringify;
  return {
    url: address,
    method,
    headers: {
      ...ACCEPT,
      ...Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, fillText(text, values)])),
    },
    body: method === 'GET' ? undefined : write(fillTemplate(body, values)),
  };
}
