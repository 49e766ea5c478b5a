// The conversation as `useChat` keeps it, which is what a route expects to get back.
import { hash } from 'node:crypto';
import { AbstractChat, isToolUIPart, type ChatState } from 'ai/ui';
import type { UIMessage, UIMessageChunk } from 'ai';
import type { ToolCall } from '@greenroom/contracts';
import { sameJson, type Json } from '@greenroom/json';
import type { AttemptEvent, Exchange } from '../connector.ts';
import { approves } from '../service/buttons.ts';
import { givenMessages, sentText } from '../service/history.ts';

type Part = UIMessage['parts'][number];

/** How a reply changed the agent's message. One that continues a message keeps its first `kept` parts. */
export interface Change extends Omit<UIMessage, 'role'> {
  kept: number;
}

/** Routes that store their chats often want a UUID. It must be the same in every request. */
const idOf = (sessionId: string, step: number): string =>
  hash('sha256', `${sessionId} ${step}`).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');

const continued = (messages: UIMessage[]): UIMessage | undefined =>
  messages.at(-1)?.role === 'assistant' ? messages.at(-1) : undefined;

export const callsIn = (message: UIMessage | undefined, state: 'input-available' | 'approval-requested') =>
  message?.parts.filter(isToolUIPart).filter((part) => part.state === state) ?? [];

function withResult(part: Part, { id, output = null, error }: ToolCall): Part {
  if (!isToolUIPart(part) || part.toolCallId !== id || part.state !== 'input-available') return part;
  return error === undefined
    ? { ...part, state: 'output-available', output }
    : { ...part, state: 'output-error', errorText: error };
}

/** A customer who writes something else has not approved. A call with no result at all would be an error for a model. */
function withApproval(part: Part, approved: boolean | undefined): Part {
  if (!isToolUIPart(part) || part.state !== 'approval-requested') return part;
  return approved === undefined
    ? { ...part, state: 'output-denied', approval: { ...part.approval, approved: false } }
    : { ...part, state: 'approval-responded', approval: { ...part.approval, approved } };
}

export function messagesOf({ history, sessionId }: Pick<Exchange, 'history' | 'sessionId'>): UIMessage[] {
  const messages = givenMessages(history).map(({ role, content: text }, at): UIMessage => ({
    id: idOf(sessionId, -1 - at),
    role,
    parts: [{ type: 'text', text }],
  }));
  const add = ({ type, data }: AttemptEvent, step: number): void => {
    const last = continued(messages);
    if (type === 'CustomerSpoke') {
      const approved = callsIn(last, 'approval-requested').length ? approves(data) : undefined;
      if (last) last.parts = last.parts.map((part) => withApproval(part, approved));
      if (approved !== undefined) return;
      messages.push({ id: idOf(sessionId, step), role: 'user', parts: [{ type: 'text', text: sentText(data) }] });
    } else if (type === 'ToolAnswered' && last) last.parts = last.parts.map((part) => withResult(part, data.call));
    else if (type === 'AgentReplied' && data.native?.message) {
      const { kept, parts, ...fields } = data.native.message as unknown as Change;
      if (last) messages.pop();
      messages.push({ ...fields, role: 'assistant', parts: [...(last?.parts.slice(0, kept) ?? []), ...parts] });
    }
  };
  history.forEach(add);
  return messages;
}

class Chat extends AbstractChat<UIMessage> {}

/** The agent's message after a reply, as the SDK's own client builds it. It throws where `useChat` would fail. */
export async function messageAfter(sent: UIMessage[], chunks: UIMessageChunk[]): Promise<UIMessage | undefined> {
  const messages = structuredClone(sent.slice(-1));
  const state: ChatState<UIMessage> = {
    status: 'ready',
    error: undefined,
    messages,
    pushMessage: (message) => messages.push(message),
    popMessage: () => messages.pop(),
    replaceMessage: (index, message) => (messages[index] = message),
    snapshot: (value) => value,
  };
  const transport = {
    sendMessages: async () => ReadableStream.from<UIMessageChunk>(chunks),
    reconnectToStream: async () => null,
  };
  await new Chat({ state, transport, generateId: () => crypto.randomUUID() }).sendMessage();
  if (state.error) throw state.error;
  return continued(messages);
}

/** Only what changed is stored, or a long run of client tools would store the message again with each. */
export function changeOf(sent: UIMessage[], { id, metadata, parts }: UIMessage): Change {
  const before = continued(sent)?.parts ?? [];
  const changed = before.findIndex((part, at) => !sameJson(part as Json, parts[at] as Json));
  const kept = changed < 0 ? before.length : changed;
  return { id, metadata, kept, parts: parts.slice(kept) };
}
