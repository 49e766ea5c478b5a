import type { Message, ToolMessage } from '@ag-ui/client';
import type { ToolCall, ToolRequest } from '@greenroom/contracts';
import { isObject, type Agent, type Json } from '@greenroom/documents';
import type { Act, AttemptEvent, Exchange } from '../connector.ts';
import { toolResult } from '../model-input.ts';
import { meaningOf, say } from '../reports.ts';
import { parseJson } from '../service/bodies.ts';

export function messagesOf({ history, sessionId }: Exchange): Message[] {
  const asked = new Set<string>();
  return history.flatMap(({ type, data }, step): Message | Message[] => {
    const id = `${sessionId}-${step}`;
    if (type === 'CustomerSpoke') return { id, role: 'user', content: data.text };
    if (type === 'AgentReplied') {
      for (const call of data.calls ?? []) asked.add(call.id);
      return (data.native?.messages ?? []) as Message[];
    }
    if (type !== 'ToolAnswered' || !asked.delete(data.call.id)) return [];
    return { id, role: 'tool', toolCallId: data.call.id, content: toolResult(data.call), error: data.call.error };
  });
}

function observed({ id, name, arguments: rawInput }: ToolRequest, { content, error }: ToolMessage): ToolCall {
  const input = parseJson(rawInput || '{}');
  const output = typeof content === 'string' ? (parseJson(content) ?? content) : (content as Json);
  return { id, name, ...(isObject(input) ? { input } : { rawInput }), output, error, origin: 'observed' };
}

/** Sorts a run's tool calls into those that the agent ran itself, and those that it leaves to its caller. */
export function readMessages(messages: Message[], agent: Agent, meanwhile: readonly AttemptEvent[]) {
  const results = new Map(
    messages.flatMap((message) => (message.role === 'tool' ? [[message.toolCallId, message]] : [])),
  );
  const viaEndpoint = meanwhile.flatMap(({ type, data }) => (type === 'ToolAnswered' ? data.call.name : []));
  const acts: Act[] = [];
  const calls: ToolRequest[] = [];
  for (const message of messages) {
    if (message.role !== 'assistant') continue;
    if (message.content) acts.push(say(message.content));
    for (const {
      id,
      function: { name, arguments: rawInput },
    } of message.toolCalls ?? []) {
      const result = results.get(id);
      if (viaEndpoint.includes(name)) viaEndpoint.splice(viaEndpoint.indexOf(name), 1);
      else if (!result) calls.push({ id, name, arguments: rawInput });
      else {
        const call = observed({ id, name, arguments: rawInput }, result);
        acts.push(
          { kind: 'tool', call },
          ...meaningOf(
            call,
            agent.tools?.find((tool) => tool.name === name),
          ),
        );
      }
    }
  }
  return { acts, calls };
}
