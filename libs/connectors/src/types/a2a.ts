import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { AGENT_CARD_PATH, Message, SendMessageRequest, Task, TaskState, type AgentCard } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { isObject, parsePartial, type Json } from '@greenroom/json';
import { excerpt } from '@greenroom/models';
import { isTask, stateOf, TaskReader, type Result } from '../a2a/read-task.ts';
import { agentFault, type Connect, type Exchange } from '../connector.ts';
import { openConnection } from '../service/agent-connection.ts';
import { lastMessage, savedValue, turnContext } from '../service/history.ts';
import { TurnClient } from '../service/turn-client.ts';

const POLL_MS = 250;
const UNDER_WAY = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];
const ANSWERED = [TaskState.TASK_STATE_COMPLETED, TaskState.TASK_STATE_INPUT_REQUIRED, TaskState.TASK_STATE_REJECTED];
const legacyCompat = { enabled: true };

/** What can be made of a body that the SDK never got, or refused. */
function resultIn(body: Json | undefined): Result | undefined {
  if (!isObject(body)) return undefined;
  const isMessage = 'parts' in body;
  if (!isMessage && !isObject(body.status) && !body.artifacts && !body.history)
    return resultIn(body.result ?? body.task ?? body.message);
  // The readers of version 1.0 also read 0.3, apart from the names of its roles.
  const renamed = JSON.stringify(body, (key, value: Json) =>
    key === 'role' && value === 'user' ? 'ROLE_USER' : value,
  );
  try {
    return (isMessage ? Message : Task).fromJSON(JSON.parse(renamed));
  } catch {
    return undefined;
  }
}

function faultOf(task: Task, turn: TurnClient) {
  const texts = task.status?.message?.parts.map(({ content }) => (content?.$case === 'text' ? content.value : ''));
  const kind = stateOf(task) === TaskState.TASK_STATE_AUTH_REQUIRED ? 'rejected' : 'outage';
  const said = excerpt(texts?.join('') ?? '', turn.redactor);
  return agentFault(kind, `The agent's task ended in ${TaskState[stateOf(task)]}: "${said}".`);
}

export const connect: Connect = async (agent, ports) => {
  const connection = await openConnection(agent, agent.url!, ports);
  const cardUrl = new URL(connection.agent.url!);
  if (!cardUrl.pathname.endsWith('.json')) cardUrl.pathname = cardUrl.pathname.replace(/\/?$/, `/${AGENT_CARD_PATH}`);
  let card: AgentCard | undefined;

  async function converse(turn: TurnClient, exchange: Exchange, reader: TaskReader) {
    const { history, signal } = exchange;
    const options = { fetchImpl: turn.fetch, legacyCompat };
    const cardResolver = new DefaultAgentCardResolver(options);
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    const found = card ?? (await cardResolver.resolve(cardUrl.href, cardUrl.href));
    const client = await new ClientFactory({ transports, cardResolver }).createFromAgentCard(found);
    card = found;

    const message = {
      messageId: reader.sentId,
      contextId: savedValue(history, 'contextId'),
      taskId: savedValue(history, 'taskId'),
      role: 'ROLE_USER',
      parts: [{ text: lastMessage(history) }],
      metadata: { greenroom: turnContext(exchange) },
    };
    const deadline = performance.now() + connection.timeoutMs;
    let result = await client.sendMessage(SendMessageRequest.fromJSON({ message }));
    reader.add(result);
    // The request asks the agent to wait for the end of the turn, but not every agent does.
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
    return { acts, native: { contextId: result.contextId || (message.contextId ?? ''), ...native } };
  }

  function reply(exchange: Exchange) {
    const reader = new TaskReader(agent, exchange.history, randomUUID());
    const turn: TurnClient = new TurnClient(connection, exchange, (response) => {
      const result = response && resultIn(parsePartial(response.text));
      if (result) reader.add(result);
      return reader.read(turn.redactor, true).acts;
    });
    return turn.take(() => converse(turn, exchange, reader), 'A2A');
  }

  return { redactor: connection.redactor(), reply };
};
