import { NATIVE_REQUEST, placeholdersOf, type SessionRequest } from '@greenroom/definitions';
import { fillTemplate, fillText, keysOf, type Json, type JsonObject } from '@greenroom/json';
import type { OutboundResponse } from '@greenroom/outbound';
import type { AttemptEvent, Connect, Exchange } from '../connector.ts';
import { readReply, readSessionId } from '../http/read-reply.ts';
import { untilLastEvent } from '../http/stream-end.ts';
import { givenMessages, lastMessage, savedValue, turnContext } from '../service/history.ts';
import { TurnClient, type AgentRequest } from '../service/turn-client.ts';
import { openConnection, type AgentConnection } from '../service/agent-connection.ts';

const ACCEPT = { accept: 'application/json, text/event-stream' };

function dialogueOf(history: readonly AttemptEvent[]): Json[] {
  return history.flatMap(({ type, data }): Json | Json[] => {
    if (type === 'AttemptStarted') return givenMessages(history);
    if (type === 'CustomerSpoke') return { role: 'user', content: data.text };
    return type === 'AgentReplied' && data.text !== undefined ? { role: 'assistant', content: data.text } : [];
  });
}

function filled(
  { url, method = 'POST', body = {} }: SessionRequest,
  headers: AgentConnection['headers'],
  values: JsonObject,
): AgentRequest {
  return {
    url: new URL(fillText(url, values, (text) => encodeURIComponent(text.toWellFormed()))),
    method,
    headers: {
      ...ACCEPT,
      ...Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, fillText(text, values)])),
    },
    body: method === 'GET' ? undefined : JSON.stringify(fillTemplate(body, values)),
  };
}

export const connect: Connect = async (agent, ports) => {
  const connection = await openConnection(agent, agent.url!, ports);
  const { url = '', request = NATIVE_REQUEST, session } = connection.agent;
  const placeholders = placeholdersOf({ ...connection.agent, headers: connection.headers });
  const uses = (name: string) => placeholders.some((placeholder) => keysOf(placeholder)[0] === name);
  const getsHistory = uses('messages');
  const isStateless = getsHistory && !session && !uses('sessionId');
  // An API that makes its own session ids gets none until it has.
  const firstId = (exchange: Exchange) => (agent.reply?.sessionId && !session ? null : exchange.sessionId);
  const until = untilLastEvent(agent.reply?.lastEvent);
  let expectsDone = false;

  function reply(exchange: Exchange) {
    const { history } = exchange;
    const values: JsonObject = {
      ...turnContext(exchange),
      sessionId: savedValue(history, 'sessionId') ?? firstId(exchange),
      message: lastMessage(history) ?? null,
      messages: getsHistory ? dialogueOf(history) : null,
    };
    const known = values.sessionId;
    let isOpening = session !== undefined && !history.some(({ type }) => type === 'AgentReplied');
    const read = (response: OutboundResponse) =>
      readReply(response, { agent, history, redactor: turn.redactor, expectsDone });
    const turn: TurnClient = new TurnClient(connection, exchange, (response) =>
      response && !isOpening ? read(response).acts : [],
    );

    return turn.take(async () => {
      if (session && isOpening) {
        const opening = { ...filled(session, connection.headers, values), repeatable: true };
        const id = await turn.send(opening, (response) =>
          readSessionId(response, agent.reply?.sessionId, turn.redactor),
        );
        values.sessionId = id ?? exchange.sessionId;
        isOpening = false;
      }
      const repeatable = isStateless && !savedValue(history, 'cookies');
      return turn.send(
        { ...filled({ ...request, url }, connection.headers, values), repeatable, until },
        (response) => {
          const { acts, closes, sessionId = values.sessionId, endsInDone = false, failure } = read(response);
          expectsDone ||= endsInDone;
          if (failure) throw failure;
          return { acts, closes, native: sessionId == null || sessionId === known ? undefined : { sessionId } };
        },
      );
    });
  }

  const omitsEndpoint = !placeholders.some((name) => name === 'tools' || name === 'tools.token');
  return { redactor: connection.redactor(), omitsEndpoint, reply };
};
