import type { UIMessage } from 'ai';
import { getToolName } from 'ai/ui';
import { asText, type Json, type JsonObject } from '@greenroom/json';
import { callsIn, changeOf, messageAfter, messagesOf } from '../ai-sdk/messages.ts';
import { StreamReader } from '../ai-sdk/read-stream.ts';
import type { Act, Connect, Exchange, Reply } from '../connector.ts';
import { untilLastEvent } from '../http/stream-end.ts';
import { openConnection, type AgentConnection } from '../service/agent-connection.ts';
import { askApproval } from '../service/buttons.ts';
import { turnContext } from '../service/history.ts';
import { settle, type SeenCall } from '../service/seen-calls.ts';
import { TurnClient } from '../service/turn-client.ts';

const HEADERS = { 'content-type': 'application/json', accept: 'text/event-stream' };

/** What `useChat` sends. `message` is for routes that store their chats, and read only the last. */
function bodyOf(exchange: Exchange, messages: UIMessage[], parameters: JsonObject = {}): string {
  const message = messages.at(-1);
  const messageId = message?.role === 'assistant' ? message.id : undefined;
  const usual = { id: exchange.sessionId, messages, trigger: 'submit-message', messageId };
  const fields = Object.entries({ ...usual, message, greenroom: turnContext(exchange), ...parameters });
  return JSON.stringify(Object.fromEntries(fields.filter(([, value]) => value !== null)));
}

function approvalIn(message: UIMessage | undefined): Act[] {
  const parts = callsIn(message, 'approval-requested');
  const calls = parts.map((part) => ({ name: getToolName(part), arguments: asText((part.input ?? {}) as Json) }));
  const reasons = new Set(parts.flatMap(({ approval }) => approval?.requestReason ?? []));
  return parts.length ? [askApproval(calls, [...reasons].join('\n'))] : [];
}

async function reply(connection: AgentConnection, exchange: Exchange): Promise<Reply> {
  const { agent } = connection;
  const { history } = exchange;
  const steps = history.length;
  const sent = messagesOf(exchange);
  // The step asked for client tools too, which now have their answers.
  const waiting = approvalIn(sent.at(-1));
  if (waiting.length) return { acts: waiting, durationMs: 0 };

  const newReader = () => new StreamReader(agent, history, turn.redactor);

  function actsOf(reader: StreamReader, keepsOpen: (call: SeenCall) => boolean) {
    const meanwhile = history.slice(steps);
    const { acts, open } = settle(reader.steps(), { agent, redactor: turn.redactor, meanwhile, keepsOpen });
    return { acts: [...reader.leftovers.gaps(acts), ...acts], open };
  }

  const turn: TurnClient = new TurnClient(
    connection,
    exchange,
    (response) => actsOf(response ? newReader().read(response) : newReader(), () => false).acts,
  );

  async function converse() {
    const body = bodyOf(exchange, sent, agent.parameters);
    const request = { url: new URL(agent.url!), method: 'POST', headers: HEADERS, body, until: untilLastEvent() };
    const reader = await turn.send(request, (response) => {
      const read = newReader().read(response);
      if (read.failure) throw read.failure;
      return read;
    });
    const message = await messageAfter(sent, reader.chunks);
    const idsAt = (state: Parameters<typeof callsIn>[1]) =>
      new Set(callsIn(message, state).map((one) => one.toolCallId));
    const [forClient, forCustomer] = [idsAt('input-available'), idsAt('approval-requested')];
    const { acts, open } = actsOf(reader, ({ id, wasHeld }) => !wasHeld && (forClient.has(id) || forCustomer.has(id)));
    const calls = open.filter(({ id }) => forClient.has(id));
    const native = { message: message && changeOf(sent, message), held: open.filter(({ id }) => !forClient.has(id)) };
    return {
      acts: calls.length ? acts : [...acts, ...approvalIn(message)],
      calls,
      native: native as unknown as JsonObject,
    };
  }

  return turn.take(converse, 'for `useChat`');
}

export const connect: Connect = async (agent, ports) => {
  const connection = await openConnection(agent, agent.url!, ports);
  return { redactor: connection.redactor(), reply: (exchange) => reply(connection, exchange) };
};
