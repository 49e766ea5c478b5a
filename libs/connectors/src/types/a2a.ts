import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { AGENT_CARD_PATH, Message, SendMessageRequest, TaskState, type AgentCard, type Task } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
  type Client,
} from '@a2a-js/sdk/client';
import { excerpt } from '@greenroom/models';
import { confirmationsIn } from '../a2a/confirmations.ts';
import { endsTurn, resultsOf, updatesIn, type Update } from '../a2a/read-stream.ts';
import { isTask, stateOf, TaskReader, UNDER_WAY } from '../a2a/read-task.ts';
import { agentFault, type Connect, type Exchange } from '../connector.ts';
import { openConnection } from '../service/agent-connection.ts';
import { cutStream, isEventStream, readEvents, untilEvent } from '../service/bodies.ts';
import { lastMessage, savedValue, turnContext } from '../service/history.ts';
import { requestOf, TurnClient } from '../service/turn-client.ts';

const POLL_MS = 250;
const ANSWERED = [TaskState.TASK_STATE_COMPLETED, TaskState.TASK_STATE_INPUT_REQUIRED, TaskState.TASK_STATE_REJECTED];
const legacyCompat = { enabled: true };

function faultOf(task: Task, turn: TurnClient) {
  const texts = task.status?.message?.parts.map(({ content }) => (content?.$case === 'text' ? content.value : ''));
  const kind = stateOf(task) === TaskState.TASK_STATE_AUTH_REQUIRED ? 'rejected' : 'outage';
  const said = excerpt(texts?.join('') ?? '', turn.redactor);
  return agentFault(kind, `The agent's task ended in ${TaskState[stateOf(task)]}: "${said}".`);
}

/** The SDK gets a stream once it has ended, within the limits of any reply. */
const streamingFetch =
  (turn: TurnClient): typeof fetch =>
  async (input, init) => {
    if (new Headers(init?.headers).get('accept') !== 'text/event-stream') return turn.fetch(input, init);
    const until = untilEvent(() => endsTurn);
    return turn.send({ ...(await requestOf(input, init)), until }, (response) => {
      const { events, failure } = readEvents(response.text);
      if (isEventStream(response) && (failure ?? !events.length)) throw failure ?? cutStream();
      return turn.responseForSdk(`${response.text}\n\n`, String(response.headers['content-type']));
    });
  };

async function send(client: Client, message: Message, streams = false) {
  const request = { ...SendMessageRequest.fromJSON({}), message };
  if (!streams) return [await client.sendMessage(request)];
  const updates: Update[] = [];
  for await (const { payload } of client.sendMessageStream(request)) if (payload) updates.push(payload);
  return resultsOf(updates, message);
}

function messageOf(exchange: Exchange): Message {
  const { history } = exchange;
  const { parts, isPressed } = confirmationsIn(history);
  return Message.fromJSON({
    messageId: randomUUID(),
    contextId: savedValue(history, 'contextId'),
    // ADK takes no words beside an answer, so a customer who writes instead leaves that task for a new one.
    taskId: parts.length && !isPressed ? '' : savedValue(history, 'taskId'),
    role: 'ROLE_USER',
    parts: isPressed ? parts : [{ text: lastMessage(history) }],
    metadata: { greenroom: turnContext(exchange) },
  });
}

export const connect: Connect = async (agent, ports) => {
  const connection = await openConnection(agent, agent.url!, ports);
  const cardUrl = new URL(connection.agent.url!);
  if (!cardUrl.pathname.endsWith('.json')) cardUrl.pathname = cardUrl.pathname.replace(/\/?$/, `/${AGENT_CARD_PATH}`);
  let card: AgentCard | undefined;

  async function converse(turn: TurnClient, { signal }: Exchange, message: Message, reader: TaskReader) {
    const options = { fetchImpl: streamingFetch(turn), legacyCompat };
    const cardResolver = new DefaultAgentCardResolver(options);
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    const found = card ?? (await cardResolver.resolve(cardUrl.href, cardUrl.href));
    const client = await new ClientFactory({ transports, cardResolver }).createFromAgentCard(found);
    card = found;

    const deadline = performance.now() + connection.timeoutMs;
    const results = await send(client, message, agent.stream);
    for (const one of results) reader.add(one);
    let result = results.at(-1);
    if (!result) throw agentFault('misbehaviour', "The agent's stream holds no message and no task.");
    // The request asks the agent to wait for the end of the turn, but not every agent does, and a stream may end early.
    while (isTask(result) && UNDER_WAY.includes(stateOf(result))) {
      if (performance.now() > deadline)
        throw agentFault('outage', `The agent's task did not end within ${connection.timeoutMs / 1000} s.`);
      if (reader.isFull) throw agentFault('misbehaviour', "The agent's task sent more than one reply may hold.");
      await turn.wait(setTimeout(POLL_MS, undefined, { signal }));
      result = await client.getTask({ tenant: '', id: result.id });
      reader.add(result);
    }
    if (isTask(result) && !ANSWERED.includes(stateOf(result))) throw faultOf(result, turn);
    const { acts, native } = reader.read(turn.redactor);
    return { acts, native: { contextId: result.contextId || message.contextId, ...native } };
  }

  function reply(exchange: Exchange) {
    const message = messageOf(exchange);
    const reader = new TaskReader(agent, exchange.history, message.messageId);
    const turn: TurnClient = new TurnClient(connection, exchange, (response) => {
      if (response) for (const one of resultsOf(updatesIn(response), message)) reader.add(one);
      return reader.read(turn.redactor, true).acts;
    });
    return turn.take(() => converse(turn, exchange, message, reader), 'A2A');
  }

  return { redactor: connection.redactor(), reply };
};
