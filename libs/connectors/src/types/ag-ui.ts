import { HttpAgent, type Interrupt, type RunFinishedEvent } from '@ag-ui/client';
import type { ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { asText, type Json, type JsonObject } from '@greenroom/json';
import { excerpt } from '@greenroom/models';
import { messagesOf, readMessages, type Traffic } from '../ag-ui/messages.ts';
import { agentFault, type Connect, type Exchange, type Reply } from '../connector.ts';
import { functionOf } from '../model-input.ts';
import { reported, say } from '../acts.ts';
import { openConnection } from '../service/agent-connection.ts';
import { lastMessage, savedValue, turnContext } from '../service/history.ts';
import { TurnClient } from '../service/turn-client.ts';

/** The SDK would read any other answer, such as a web page, as a stream without events. */
async function eventStream(response: Response): Promise<Response> {
  if (response.headers.get('content-type')?.startsWith('text/event-stream')) return response;
  throw new Error(`It is not an event stream: ${await response.text()}`);
}

async function run(agent: Agent, turn: TurnClient, exchange: Exchange): Promise<Reply> {
  const { history, sessionId: threadId, context = {} } = exchange;
  const steps = history.length;
  const initialState = savedValue(history, 'state');
  const client = new HttpAgent({
    url: agent.url!,
    fetch: (url, init) => turn.fetch(url, init).then(eventStream),
    threadId,
    initialMessages: messagesOf(exchange),
    initialState,
  });
  const open = (savedValue(history, 'interrupts') ?? []) as string[];
  const held = (savedValue(history, 'held') ?? []) as unknown as ToolRequest[];
  const streamed: ToolRequest[] = [];
  const results: Traffic['results'] = new Map();
  const reports: Json[] = [];
  let finished: RunFinishedEvent | undefined;
  let failure: Error | undefined;
  const { newMessages } = await client.runAgent(
    {
      tools: agent.tools?.map((tool) => ({ ...functionOf(tool), description: tool.description ?? '' })),
      context: Object.entries(context).map(([description, value]) => ({ description, value: asText(value) })),
      forwardedProps: { greenroom: turnContext(exchange) },
      // The customer's message is its answer to whatever the last run stopped to ask.
      resume: open.length
        ? open.map((interruptId) => ({ interruptId, status: 'resolved', payload: lastMessage(history) }))
        : undefined,
    },
    {
      onCustomEvent({ event }) {
        if (event.name === 'greenroom') reports.push(event.value as Json);
      },
      onToolCallEndEvent({ event, toolCallName: name, toolCallArgs }) {
        streamed.push({ id: event.toolCallId, name, arguments: JSON.stringify(toolCallArgs) });
      },
      onToolCallResultEvent: ({ event }) => void results.set(event.toolCallId, event),
      onRunFinishedEvent: ({ event }) => void (finished = event),
      onRunErrorEvent({ event }) {
        failure = agentFault('outage', `The agent's run failed: "${excerpt(event.message, turn.redactor)}".`);
      },
      onRunFailed({ error }) {
        failure ??= error;
        // Otherwise the SDK prints the error.
        return { stopPropagation: true } as object;
      },
    },
  );
  if (failure) throw failure;
  if (!finished || finished.outcome?.type === 'cancelled')
    throw agentFault('outage', "The agent's stream ended before its run had finished.");
  for (const { inputTokens, outputTokens } of finished.usage ?? []) turn.spent(inputTokens, outputTokens);

  // A snapshot may bring earlier messages back under new ids.
  const messages = newMessages.slice(newMessages.findLastIndex(({ role }) => role === 'user') + 1);
  const interrupts: Interrupt[] = finished.outcome?.type === 'interrupt' ? finished.outcome.interrupts : [];
  const { acts, calls } = readMessages(messages, agent, { streamed, results, held, meanwhile: history.slice(steps) });
  const questions = interrupts.flatMap(({ message }) => (message ? say(message) : []));
  const stillHeld = interrupts.length ? [...held.filter(({ id }) => !results.has(id)), ...calls] : [];
  const native = {
    messages,
    state: client.state as Json,
    interrupts: interrupts.map(({ id }) => id),
    held: stillHeld,
  } as unknown as JsonObject;
  return turn.reply({
    acts: [...reports.flatMap(reported), ...acts, ...questions],
    calls: interrupts.length ? [] : calls,
    native,
  });
}

export const connect: Connect = async (agent, ports) => {
  const connection = await openConnection(agent, agent.url!, ports);
  return {
    redactor: connection.redactor(),
    reply(exchange) {
      const turn = new TurnClient(connection, exchange);
      return run(agent, turn, exchange).catch((error: unknown) => turn.protocolError('AG-UI', error));
    },
  };
};
