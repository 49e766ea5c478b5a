import { isSocketUrl, NATIVE_REQUEST, pathsOf, placeholdersOf } from '@greenroom/definitions';
import { keysOf, type Json, type JsonObject } from '@greenroom/json';
import { preparePaths } from '@greenroom/json-path';
import type { Redactor } from '@greenroom/models';
import type { OutboundResponse } from '@greenroom/outbound';
import type { Act, Connect, Exchange, Reply } from '../connector.ts';
import { PolledReply } from '../http/poll.ts';
import { readReply, readSessionId, type Read, type Reading } from '../http/read-reply.ts';
import { dialogueOf, filled } from '../http/requests.ts';
import { hangUp, SocketTurn } from '../http/socket.ts';
import { untilLastEvent } from '../http/stream-end.ts';
import { openConnection } from '../service/agent-connection.ts';
import { lastMessage, savedValue, turnContext } from '../service/history.ts';
import { TurnClient } from '../service/turn-client.ts';

/** How one turn's message gets to the agent, and its reply back. */
interface Carrier {
  take(values: JsonObject): Promise<Read>;
  evidence(response?: OutboundResponse): Act[];
}

export const connect: Connect = async (agent, ports) => {
  const connection = await openConnection(agent, agent.url!, ports);
  const { headers, timeoutMs } = connection;
  const { url = '', request = NATIVE_REQUEST, session, poll } = connection.agent;
  await preparePaths(pathsOf(agent).map(({ text }) => text));
  const placeholders = placeholdersOf({ ...connection.agent, headers });
  const uses = (name: string) => placeholders.some((placeholder) => keysOf(placeholder)[0] === name);
  const getsHistory = uses('messages') || uses('history');
  const isStateless = getsHistory && !session && !uses('sessionId');
  // An API that makes its own session ids gets none until it has.
  const firstId = (exchange: Exchange) => (agent.reply?.sessionId && !session ? null : exchange.sessionId);
  const until = untilLastEvent(agent.reply?.lastEvent);
  const keyOf = ({ sessionId }: Pick<Exchange, 'sessionId'>) => `${ports.tenant} ${sessionId}`;
  let expectsDone = false;

  const readingOf = ({ history }: Pick<Exchange, 'history'>, redactor: Redactor): Reading => ({
    agent,
    history,
    sentAt: history.length,
    redactor,
    expectsDone,
  });

  function overHttp(exchange: Exchange, turn: TurnClient): Carrier {
    const { history, signal } = exchange;
    const reading = readingOf(exchange, turn.redactor);
    const answers = new PolledReply(poll, (response, isInterim) =>
      readReply(response, { ...reading, expectsDone, isInterim }),
    );
    return {
      evidence: (response) => answers.evidence(response),
      async take(values) {
        const repeatable = isStateless && !savedValue(history, 'cookies');
        const sent = { ...filled({ ...request, url }, headers, values), repeatable, until };
        const { response, read } = await turn.send(sent, (answer) => ({
          response: answer,
          read: answers.add(answer, true),
        }));
        const requestFor = (address: string, more: JsonObject) => ({
          ...filled({ url: address, method: 'GET' }, headers, { ...values, ...more }),
          until,
        });
        const startedAt = performance.now() - response.durationMs;
        return read ?? answers.awaited(response, { turn, sent, requestFor, timeoutMs, signal }, startedAt);
      },
    };
  }

  function overSocket(exchange: Exchange, turn: TurnClient): Carrier {
    const socketTurn = new SocketTurn({
      key: keyOf(exchange),
      reading: readingOf(exchange, turn.redactor),
      canReconnect: getsHistory || uses('sessionId'),
      timeoutMs,
      signal: exchange.signal,
    });
    return {
      evidence: () => socketTurn.evidence(),
      take(values) {
        const sent = filled({ ...request, url }, headers, values);
        const onlyListens = values.message === null && request !== NATIVE_REQUEST;
        return socketTurn.take(turn, onlyListens ? { ...sent, body: undefined } : sent);
      },
    };
  }

  function reply(exchange: Exchange): Promise<Reply> {
    const { history } = exchange;
    const values: JsonObject = {
      ...turnContext(exchange),
      sessionId: savedValue(history, 'sessionId') ?? firstId(exchange),
      message: lastMessage(history) ?? null,
      ...(getsHistory && dialogueOf(exchange, request.history)),
    };
    const known = values.sessionId;
    let isOpening = session !== undefined && !history.some(({ type }) => type === 'AgentReplied');
    const turn = new TurnClient(connection, exchange, (response) => (isOpening ? [] : carrier.evidence(response)));
    const carrier: Carrier = (isSocketUrl(url) ? overSocket : overHttp)(exchange, turn);

    return turn.take(async () => {
      if (session && isOpening) {
        const opening = { ...filled(session, headers, values), repeatable: true };
        const id = await turn.send(opening, (response) =>
          readSessionId(response, agent.reply?.sessionId, turn.redactor),
        );
        values.sessionId = id ?? exchange.sessionId;
        isOpening = false;
      }
      const read = await carrier.take(values);
      const { acts, closes, sessionId = values.sessionId, listsCalls, endsInDone = false } = read;
      expectsDone ||= endsInDone;
      const native: Record<string, Json> = {};
      if (sessionId != null && sessionId !== known) native.sessionId = sessionId;
      if (listsCalls && !savedValue(history, 'listsCalls')) native.listsCalls = true;
      const owesList = !agent.reply && agent.reports?.includes('tools');
      if (owesList && !listsCalls && !savedValue(history, 'omitsCalls')) native.omitsCalls = true;
      return { acts, closes, native: Object.keys(native).length ? native : undefined };
    });
  }

  return {
    redactor: connection.redactor(),
    omitsEndpoint: !placeholders.some((name) => name === 'tools' || name === 'tools.token'),
    reply,
    ...(isSocketUrl(url) && {
      async hangUp(exchange, listens) {
        const reading = readingOf(exchange, connection.redactor(exchange.tools?.token ?? ''));
        return reading.redactor.json(await hangUp(keyOf(exchange), reading, exchange.signal, listens));
      },
    }),
  };
};
