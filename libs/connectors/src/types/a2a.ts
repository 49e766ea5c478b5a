import { hash, randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import {
  AGENT_CARD_PATH,
  Role,
  SendMessageRequest,
  TaskState,
  type AgentCard,
  type Message,
  type Part,
  type Task,
} from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { asText, type Json } from '@greenroom/json';
import { excerpt } from '@greenroom/models';
import { agentFault, type Act, type Connect, type Exchange, type Reply } from '../connector.ts';
import { reported, say } from '../acts.ts';
import { openConnection } from '../service/agent-connection.ts';
import { lastMessage, savedValue, turnContext } from '../service/history.ts';
import { TurnClient } from '../service/turn-client.ts';

const POLL_MS = 250;
const UNDER_WAY = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];
const ANSWERED = [TaskState.TASK_STATE_COMPLETED, TaskState.TASK_STATE_INPUT_REQUIRED, TaskState.TASK_STATE_REJECTED];
const legacyCompat = { enabled: true };

const isTask = (result: Message | Task): result is Task => !('messageId' in result);
const stateOf = (task: Task) => task.status?.state ?? TaskState.TASK_STATE_UNSPECIFIED;

const textOf = (parts: Part[] = []): string =>
  parts
    .map(({ content }) => (content?.$case === 'text' || content?.$case === 'data' ? asText(content.value as Json) : ''))
    .join('');

function actsOf({ parts, metadata }: Pick<Message, 'parts' | 'metadata'>): Act[] {
  const text = textOf(parts);
  return [...reported(metadata?.greenroom), ...(text ? [say(text)] : [])];
}

/** A task that asked for input goes on in the next turn, and then lists again all that it has made. */
function readTask(task: Task, sentId: string, { history }: Exchange): Omit<Reply, 'durationMs'> {
  const seen = savedValue(history, 'taskId') === task.id ? (savedValue(history, 'artifacts') as string[]) : [];
  // The task's own metadata may hold a report, and lasts from turn to turn as its artifacts do.
  const made = [
    ...task.artifacts,
    { artifactId: JSON.stringify([task.metadata?.greenroom]), parts: [], metadata: task.metadata },
  ];
  const artifacts = made.map(({ artifactId, parts }) => hash('sha1', artifactId + textOf(parts)));
  const sentAt = task.history.findIndex(({ messageId }) => messageId === sentId);
  const last = task.status?.message;
  const said = sentAt < 0 ? [] : task.history.slice(sentAt + 1);
  const pieces = [
    ...said.filter(({ role, messageId }) => role === Role.ROLE_AGENT && messageId !== last?.messageId),
    ...made.filter((_, i) => !seen.includes(artifacts[i]!)),
    ...(last ? [last] : []),
  ];
  const taskId = stateOf(task) === TaskState.TASK_STATE_INPUT_REQUIRED ? task.id : '';
  return { acts: pieces.flatMap(actsOf), native: { contextId: task.contextId, taskId, artifacts } };
}

export const connect: Connect = async (agent, ports) => {
  const { url = '' } = agent;
  const connection = await openConnection(agent, url, ports);
  const cardUrl = new URL(url);
  if (!cardUrl.pathname.endsWith('.json')) cardUrl.pathname = cardUrl.pathname.replace(/\/?$/, `/${AGENT_CARD_PATH}`);
  let card: AgentCard | undefined;

  async function converse(turn: TurnClient, exchange: Exchange): Promise<Reply> {
    const { history, signal } = exchange;
    const options = { fetchImpl: turn.fetch, legacyCompat };
    const cardResolver = new DefaultAgentCardResolver(options);
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    const found = card ?? (await cardResolver.resolve(cardUrl.href, cardUrl.href));
    const client = await new ClientFactory({ transports, cardResolver }).createFromAgentCard(found);
    card = found;

    const message = {
      messageId: randomUUID(),
      contextId: savedValue(history, 'contextId'),
      taskId: savedValue(history, 'taskId'),
      role: 'ROLE_USER',
      parts: [{ text: lastMessage(history) }],
      metadata: { greenroom: turnContext(exchange) },
    };
    const deadline = performance.now() + connection.timeoutMs;
    let result = await client.sendMessage(SendMessageRequest.fromJSON({ message }));
    // The request asks the agent to wait for the end of the turn, but not every agent does.
    while (isTask(result) && UNDER_WAY.includes(stateOf(result))) {
      if (performance.now() > deadline)
        throw agentFault('outage', `The agent's task did not end within ${connection.timeoutMs / 1000} s.`);
      await turn.wait(setTimeout(POLL_MS, undefined, { signal }));
      result = await client.getTask({ tenant: '', id: result.id });
    }
    if (!isTask(result)) {
      return turn.reply({
        acts: actsOf(result),
        native: { contextId: result.contextId || (message.contextId ?? ''), taskId: '' },
      });
    }
    const state = stateOf(result);
    if (ANSWERED.includes(state)) return turn.reply(readTask(result, message.messageId, exchange));
    const said = excerpt(textOf(result.status?.message?.parts), turn.redactor);
    const kind = state === TaskState.TASK_STATE_AUTH_REQUIRED ? 'rejected' : 'outage';
    throw agentFault(kind, `The agent's task ended in ${TaskState[state]}: "${said}".`);
  }

  return {
    redactor: connection.redactor(),
    reply(exchange) {
      const turn = new TurnClient(connection, exchange);
      return converse(turn, exchange).catch((error: unknown) => turn.protocolError('A2A', error));
    },
  };
};
