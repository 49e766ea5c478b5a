import { HttpAgent, type RunFinishedEvent } from '@ag-ui/client';
import type { Tool } from '@greenroom/definitions';
import { asText, sameJson, type Json, type JsonObject } from '@greenroom/json';
import { excerpt } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import { resumptionOf } from '../ag-ui/interrupts.ts';
import { callIdsIn, messagesOf } from '../ag-ui/messages.ts';
import { RunReader } from '../ag-ui/read-run.ts';
import { readRunStream } from '../ag-ui/run-stream.ts';
import { agentFault, type Connect, type Exchange, type Reply } from '../connector.ts';
import { functionOf } from '../model-input.ts';
import { openConnection, type AgentConnection } from '../service/agent-connection.ts';
import { savedValue, turnContext } from '../service/history.ts';
import { settle, type SeenCall } from '../service/seen-calls.ts';
import { requestOf, TurnClient } from '../service/turn-client.ts';

/** How Pydantic AI refuses a client's tool that has the name of one of its own. It does so before its model is asked. */
const NAME_CONFLICT = /defines a tool whose name conflicts with existing tool from .*: '([^']+)'/;

/** Runs the SDK's client to the run's end, which checks the order of the events and builds the messages and state. */
async function runToEnd(client: HttpAgent, tools: Tool[], turn: TurnClient, exchange: Exchange) {
  const { history, context = {} } = exchange;
  const { resume, command } = resumptionOf(history);
  let finished: RunFinishedEvent | undefined;
  let failure: Error | undefined;
  let conflict: Tool | undefined;
  const { newMessages } = await client.runAgent(
    {
      tools: tools.map((tool) => ({ ...functionOf(tool), description: tool.description ?? '' })),
      context: Object.entries(context).map(([description, value]) => ({ description, value: asText(value) })),
      forwardedProps: { greenroom: turnContext(exchange), command },
      resume,
    },
    {
      onRunStartedEvent: () => (finished = undefined),
      onRunFinishedEvent: ({ event }) => void (finished = event),
      onRunErrorEvent({ event }) {
        conflict = tools.find(({ name }) => name === NAME_CONFLICT.exec(event.message)?.[1]);
        failure = agentFault('outage', `The agent's run failed: "${excerpt(event.message, turn.redactor)}".`);
      },
      onRunFailed({ error }) {
        failure ??= error;
        // Otherwise the SDK prints the error.
        return { stopPropagation: true } as object;
      },
    },
  );
  if (conflict && !newMessages.length) return { conflict };
  if (failure) throw failure;
  if (!finished || finished.outcome?.type === 'cancelled')
    throw agentFault('outage', "The agent's stream ended before its run had finished.");
  for (const { inputTokens, outputTokens } of finished.usage ?? []) turn.spent(inputTokens, outputTokens);
  return {
    // A snapshot may bring earlier messages back under new ids.
    messages: newMessages.slice(newMessages.findLastIndex(({ role }) => role === 'user') + 1),
  };
}

/** `own` are the declared tools that turned out to be the agent's own. */
function reply(connection: AgentConnection, own: Set<Tool>, exchange: Exchange): Promise<Reply> {
  const { agent } = connection;
  const { history, sessionId: threadId } = exchange;
  const steps = history.length;
  const initialMessages = messagesOf(exchange);
  const initialState = savedValue(history, 'state');
  let reader: RunReader;

  function read(response: OutboundResponse) {
    reader = new RunReader(agent, history, initialMessages);
    return readRunStream(response, turn.redactor, (event, rawEvent) => reader.add(event, rawEvent));
  }

  function actsOfRun(keepsOpen: (call: SeenCall) => boolean) {
    const { acts, open } = settle(reader.steps(), {
      agent,
      redactor: turn.redactor,
      meanwhile: history.slice(steps),
      keepsOpen,
    });
    return { acts: [...reader.leftovers.gaps(acts), ...acts], open };
  }

  const turn: TurnClient = new TurnClient(connection, exchange, (response) => {
    if (!response) return [];
    read(response);
    return actsOfRun(() => false).acts;
  });

  async function fetchRun(url: string, init: RequestInit): Promise<Response> {
    const stream = await turn.send(await requestOf(url, init), (response) => {
      const { forSdk, failure } = read(response);
      if (failure) throw failure;
      return forSdk;
    });
    return turn.responseForSdk(stream, 'text/event-stream');
  }

  async function converse(): Promise<Omit<Reply, 'durationMs'>> {
    const client = new HttpAgent({ url: agent.url!, fetch: fetchRun, threadId, initialMessages, initialState });
    const offered = agent.tools?.filter((tool) => tool.client !== false && !own.has(tool)) ?? [];
    const { messages, conflict } = await runToEnd(client, offered, turn, exchange);
    if (conflict) {
      own.add(conflict);
      return converse();
    }
    const interrupts = reader.interrupts.map(({ pause }) => pause);
    // An answer to a call that the messages no longer list would be an error for the agent's model.
    const listed = callIdsIn(client.messages);
    const isPaused = interrupts.length > 0;
    const { acts, open } = actsOfRun(({ id, wasHeld }) => isPaused || (listed.has(id) && !wasHeld));
    const state = client.state as Json;
    const native = {
      messages,
      state: sameJson(state, initialState ?? {}) ? undefined : state,
      interrupts,
      held: isPaused ? open : [],
    } as unknown as JsonObject;
    return { acts, calls: isPaused ? [] : open, native };
  }

  return turn.take(converse, 'AG-UI');
}

export const connect: Connect = async (agent, ports) => {
  const connection = await openConnection(agent, agent.url!, ports);
  const own = new Set<Tool>();
  return {
    redactor: connection.redactor(),
    runsDeclaredTools: () => own.size > 0,
    reply: (exchange) => reply(connection, own, exchange),
  };
};
