import type { Agent, SessionRequest } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { fillTemplate, fillText, type Json, type JsonObject } from '@greenroom/json';
import type { OutboundResponse } from '@greenroom/outbound';
import type { AttemptEvent, Connect, Exchange } from '../connector.ts';
import { NATIVE, readReply, readSessionId } from '../http/read-reply.ts';
import { DONE, endsInDone } from '../service/bodies.ts';
import { turnContext, lastMessage, savedValue } from '../service/history.ts';
import { TurnClient, type AgentRequest } from '../service/turn-client.ts';
import { openConnection, type AgentConnection } from '../service/agent-connection.ts';

const ACCEPT = { accept: 'application/json, text/event-stream' };
const NO_ENDPOINT =
  'The agent is never told its tool endpoint, so its tools cannot be mocked. Add {{tools}}, or {{tools.url}} and {{tools.token}}, to its request; or set `toolsMocked: false`.';
const REPORT_PATHS = { routing: 'specialist', handoffs: 'handoff' } as const;
const NATIVE_BODY = {
  sessionId: '{{sessionId}}',
  message: '{{message}}',
  context: '{{context}}',
  channel: '{{channel}}',
  tools: '{{tools}}',
};

function dialogueOf(history: readonly AttemptEvent[]): Json[] {
  return history.flatMap(({ type, data }) => {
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

const passesToken = (template: string): boolean => /\{\{\s*tools(\.token)?\s*\}\}/.test(template);

/** What is promised to be seen must have a way in, or a check that it never happens would pass. */
function refuseBlindSpots({ toolsMocked, reports = [], reply = NATIVE }: Agent, template: string): void {
  if (passesToken(template)) return;
  if (toolsMocked) throw new Refusal('invalid', NO_ENDPOINT);
  const unseen = reports.find((kind) => !reply[REPORT_PATHS[kind]]);
  if (!unseen) return;
  const remedy = `Set \`reply.${REPORT_PATHS[unseen]}\`, add {{tools}} to its request, or take it out of \`reports\`.`;
  throw new Refusal('invalid', `The agent has no way to report its ${unseen}. ${remedy}`);
}

export const connect: Connect = async (agent, ports) => {
  const { url = '', request = { body: NATIVE_BODY }, reply: paths = NATIVE, session } = agent;
  const connection = await openConnection(agent, url, ports);
  const template = JSON.stringify([url, request, session, connection.headers]);
  const uses = (name: string) => new RegExp(`\\{\\{\\s*${name}\\b`).test(template);
  refuseBlindSpots(agent, template);
  const getsHistory = uses('messages');
  const isStateless = getsHistory && !session && !uses('sessionId');
  // An API that makes its own session ids gets none until it has.
  const firstId = (exchange: Exchange) => (agent.reply?.sessionId && !session ? null : exchange.sessionId);

  let learnt = paths;
  function readTurn(response: OutboundResponse, { redactor }: TurnClient) {
    // An API that has ended one stream so ends them all so, and a stream without it was cut.
    if (!learnt.lastEvent && endsInDone(response)) learnt = { ...paths, lastEvent: DONE };
    return readReply(response, learnt, redactor);
  }

  async function reply(exchange: Exchange) {
    const { history } = exchange;
    const turn = new TurnClient(connection, exchange);
    const values: JsonObject = {
      ...turnContext(exchange),
      sessionId: savedValue(history, 'sessionId') ?? firstId(exchange),
      message: lastMessage(history) ?? null,
      messages: getsHistory ? dialogueOf(history) : null,
    };
    const known = values.sessionId;
    if (session && !history.some(({ type }) => type === 'AgentReplied')) {
      const opening = { ...filled(session, connection.headers, values), repeatable: true };
      const id = await turn.send(opening, (response) => readSessionId(response, agent.reply?.sessionId, turn.redactor));
      values.sessionId = id ?? exchange.sessionId;
    }
    const repeatable = isStateless && !savedValue(history, 'cookies');
    const { sessionId = values.sessionId, ...read } = await turn.send(
      { ...filled({ ...request, url }, connection.headers, values), repeatable },
      (response) => readTurn(response, turn),
    );
    return turn.reply({ ...read, native: sessionId == null || sessionId === known ? undefined : { sessionId } });
  }

  return { redactor: connection.redactor(), omitsEndpoint: !passesToken(template), reply };
};
