import type { JsonObject } from '@greenroom/json';
import type { ChatAnswer, ChatClient, ChatMessage, ChatTool } from '@greenroom/models';
import type { Exchange, Reply } from './connector.ts';
import { callOf, functionOf, OPENING, systemPrompt, toolResult, type Speaker } from './model-input.ts';

/** Absent when there are none: the API refuses an empty list. */
const toolsOf = ({ tools }: Speaker): ChatTool[] | undefined =>
  tools?.length ? tools.map((tool) => ({ type: 'function', function: functionOf(tool) })) : undefined;

function messagesOf({ instructions, speaksFirst }: Speaker, { history, context }: Exchange): ChatMessage[] {
  const system = systemPrompt(instructions, context);
  const messages: ChatMessage[] = system ? [{ role: 'system', content: system }] : [];
  if (speaksFirst) messages.push({ role: 'user', content: OPENING });
  for (const { type, data } of history) {
    if (type === 'CustomerSpoke') messages.push({ role: 'user', content: data.text });
    else if (type === 'AgentReplied') messages.push({ role: 'assistant', content: data.text ?? null, ...data.native });
    else if (type === 'ToolAnswered') {
      messages.push({ role: 'tool', tool_call_id: data.call.id, content: toolResult(data.call) });
    }
  }
  return messages;
}

function replyOf({ message, text, durationMs }: ChatAnswer): Reply {
  const { role: _, content, ...fields } = message;
  const calls = message.tool_calls?.map(({ id, function: call }) => ({
    id,
    name: call.name,
    arguments: call.arguments,
  }));
  // Only what the text does not already say is kept, to go back to the provider unchanged.
  const native = (Array.isArray(content) ? { ...fields, content } : fields) as JsonObject;
  return {
    acts: text ? [{ kind: 'say', text }] : [],
    calls,
    native: Object.keys(native).length ? native : undefined,
    durationMs,
  };
}

export async function chatReply(client: ChatClient, speaker: Speaker, exchange: Exchange): Promise<Reply> {
  const request = { messages: messagesOf(speaker, exchange), tools: toolsOf(speaker) };
  return replyOf(await client.complete(request, callOf(exchange)));
}
