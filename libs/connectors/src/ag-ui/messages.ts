import type { Message, ToolMessage } from '@ag-ui/client';
import type { ToolCall, ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { isObject, type Json } from '@greenroom/json';
import type { Act, AttemptEvent, Exchange } from '../connector.ts';
import { toolResult } from '../model-input.ts';
import { meaningOf, say } from '../acts.ts';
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

type Result = Pick<ToolMessage, 'content' | 'error'>;

/** What is known of a run's tool calls apart from its messages, which a snapshot may have replaced. */
export interface Traffic {
  streamed: ToolRequest[];
  /** By the id of the call. */
  results: Map<string, Result>;
  /** The calls at which the last run was interrupted. This run may bring only their results. */
  held: ToolRequest[];
  /** The steps that came through the tool endpoint during the run. */
  meanwhile: readonly AttemptEvent[];
}

function observed({ id, name, arguments: rawInput }: ToolRequest, { content, error }: Result): ToolCall {
  const input = parseJson(rawInput || '{}');
  const output = typeof content === 'string' ? (parseJson(content) ?? content) : (content as Json);
  return { id, name, ...(isObject(input) ? { input } : { rawInput }), output, error, origin: 'observed' };
}

const callsIn = (message: Message): ToolRequest[] =>
  message.role === 'assistant'
    ? (message.toolCalls ?? []).map(({ id, function: call }) => ({ id, name: call.name, arguments: call.arguments }))
    : [];

/** Sorts a run's tool calls into those that the agent ran itself, and those that it leaves to its caller. */
export function readMessages(messages: Message[], agent: Agent, { streamed, results, held, meanwhile }: Traffic) {
  for (const message of messages) if (message.role === 'tool') results.set(message.toolCallId, message);
  const viaEndpoint = meanwhile.flatMap(({ type, data }) => (type === 'ToolAnswered' ? data.call.name : []));
  const acts: Act[] = [];
  const calls: ToolRequest[] = [];

  function sort(request: ToolRequest, result?: Result): void {
    const { name } = request;
    if (viaEndpoint.includes(name)) viaEndpoint.splice(viaEndpoint.indexOf(name), 1);
    else if (!result) calls.push(request);
    else {
      const [call, tool] = [observed(request, result), agent.tools?.find((one) => one.name === name)];
      acts.push({ kind: 'tool', call }, ...meaningOf(call, tool));
    }
  }

  const unlisted = new Map([...held.filter(({ id }) => results.has(id)), ...streamed].map((call) => [call.id, call]));
  for (const { id } of messages.flatMap(callsIn)) unlisted.delete(id);
  for (const call of unlisted.values()) sort(call, results.get(call.id) ?? { content: '' });
  for (const message of messages) {
    if (message.role === 'assistant' && message.content) acts.push(say(message.content));
    for (const call of callsIn(message)) sort(call, results.get(call.id));
  }
  return { acts, calls };
}
