// Mistakes in how an agent is asked and read, with which a check could never fail. They are no part of `Agent.check`,
// because runs and exports that hold such an agent must still open.
import { chooseFrom, type Problem } from '@greenroom/errors';
import { isObject, pathMistake, placeholdersIn, type Json } from '@greenroom/json';
import { isEventTest, pathProblem } from '@greenroom/json-path';
import { isSocketUrl, NATIVE_REQUEST, type RequestTemplate } from './agent-http.ts';
import type { Agent } from './agent.ts';

const PLACEHOLDERS = ['message', 'messages', 'history', 'sessionId', 'context', 'channel', 'tools', 'traceparent'];
const TOOL_PLACEHOLDERS = ['tools.url', 'tools.token', 'tools.mcpUrl', 'tools.reportUrl'];
const REPLY_PATHS = [
  'text',
  'sessionId',
  'specialist',
  'handoff',
  'knowledge',
  'endpointCalls',
  'end',
  'buttons',
  'cards',
] as const;
const REPORT_PATHS = { routing: 'specialist', handoffs: 'handoff', tools: 'toolCalls' } as const;

interface Placeholder {
  name: string;
  path: Problem['path'];
}

function placeholdersAt(path: Problem['path'], value: Json | undefined): Placeholder[] {
  if (typeof value === 'string') return placeholdersIn(value).map((name) => ({ name, path }));
  if (Array.isArray(value)) return value.flatMap((item, index) => placeholdersAt([...path, index], item));
  return isObject(value) ? Object.entries(value).flatMap(([key, item]) => placeholdersAt([...path, key], item)) : [];
}

const sentBody = ({ method, body }: RequestTemplate) => (method === 'GET' ? undefined : body);

const inEachTurn = ({ type, url, headers, request = type === 'http' ? NATIVE_REQUEST : {} }: Agent): Placeholder[] => [
  ...placeholdersAt(['url'], url),
  ...placeholdersAt(['headers'], headers),
  ...placeholdersAt(['request', 'body'], sentBody(request)),
];

const inSession = ({ session }: Agent): Placeholder[] =>
  session ? placeholdersAt(['session'], { url: session.url, body: sentBody(session) ?? null }) : [];

const inPolls = ({ poll }: Agent): Placeholder[] => placeholdersAt(['poll', 'url'], poll?.url);

/** The placeholders that an agent's requests hold, such as `tools.token`. */
export const placeholdersOf = (agent: Agent): string[] =>
  [...inEachTurn(agent), ...inSession(agent)].map(({ name }) => name);

function* placeholderProblems(agent: Agent): Generator<Problem> {
  for (const { name, path } of [...inEachTurn(agent), ...inSession(agent), ...inPolls(agent)]) {
    // A reference to a secret, which the catalog checks. A header refers to one with its whole value instead.
    if (/^secret:[\w.-]+$/.test(name) && path[0] !== 'headers') continue;
    const shown = `\`{{${name.slice(0, 100)}}}\``;
    if (agent.type !== 'http') {
      const message = `${shown} would be sent as it is: only an \`http\` agent has placeholders. Write its value.`;
      yield { code: 'incompatible', path, message };
    } else if (/^(context|messages|history)[.[]/.test(name) || (path[0] === 'poll' && /^accepted([.[]|$)/.test(name))) {
      const mistake = /\s/.test(name) ? 'It cannot hold a space.' : pathMistake(name);
      if (mistake) yield { code: 'invalid_value', path, message: `${shown} would never be filled. ${mistake}` };
    } else if (![...PLACEHOLDERS, ...TOOL_PLACEHOLDERS].includes(name)) {
      const advice = chooseFrom(name.startsWith('tools.') ? TOOL_PLACEHOLDERS : PLACEHOLDERS, name);
      yield { code: 'unknown_name', path, message: `There is no placeholder ${shown}. ${advice}` };
    }
  }
}

function* historyProblems({ request }: Agent): Generator<Problem> {
  for (const role of ['user', 'assistant'] as const) {
    const shape = request?.history?.[role];
    if (shape === undefined) continue;
    const path = ['request', 'history', role];
    const names = placeholdersAt(path, shape).map(({ name }) => name);
    if (names.includes('text') && names.every((name) => /^(text|id|secret:[\w.-]+)$/.test(name))) continue;
    yield { code: 'invalid_value', path, message: 'It must hold {{text}}. Its only other placeholder is {{id}}.' };
  }
}

/** Each JSONPath of an agent's, and the field that holds it. */
export function pathsOf({ reply, poll }: Agent): { text: string; path: Problem['path'] }[] {
  const within = (path: string[], fields: Record<string, string | undefined>) =>
    Object.entries(fields).flatMap(([field, text]) => (text ? { text, path: [...path, field] } : []));
  const lastEvent = isEventTest(reply?.lastEvent ?? '') ? reply?.lastEvent : undefined;
  return [
    ...within(['reply'], { ...Object.fromEntries(REPLY_PATHS.map((field) => [field, reply?.[field]])), lastEvent }),
    ...within(['reply', 'toolCalls'], Object.fromEntries(Object.entries(reply?.toolCalls ?? {}))),
    ...within(['poll'], { link: poll?.link, until: poll?.until }),
  ];
}

function* pathProblems(agent: Agent): Generator<Problem> {
  for (const { text, path } of pathsOf(agent)) {
    const mistake = pathProblem(text);
    if (mistake) yield { code: 'invalid_value', path, message: `This path would never match. ${mistake}` };
  }
}

/** What the agent must be told, and what it promises to show, needs a way to get there. */
function* omissions(agent: Agent): Generator<Problem> {
  const { toolsMocked, reports = [], reply, request } = agent;
  // A WebSocket's address and headers are sent only once.
  const sent = inEachTurn(agent).filter(({ path }) => path[0] === 'request' || !isSocketUrl(agent.url));
  if (!sent.some(({ name }) => name === 'message' || name === 'messages')) {
    const place = request?.method === 'GET' ? 'the `url`, since a GET has no body' : '`request.body`';
    const message = `The request never carries the customer's words. Add {{message}} or {{messages}} to ${place}.`;
    yield { code: 'incomplete', path: ['request'], message };
  }
  if (placeholdersOf(agent).some((name) => name === 'tools' || name === 'tools.token')) return;
  if (toolsMocked) {
    const message =
      'The agent is never told its tool endpoint, so its tools cannot be mocked. Add {{tools}}, or {{tools.url}} and {{tools.token}}, to its request; or set `toolsMocked: false`.';
    yield { code: 'incomplete', path: ['request'], message };
  }
  for (const kind of reports.filter((reported) => reply && !reply[REPORT_PATHS[reported]])) {
    const remedy = `Set \`reply.${REPORT_PATHS[kind]}\`, add {{tools}} to its request, or take it out of \`reports\`.`;
    yield { code: 'incomplete', path: ['reports'], message: `The agent has no way to report its ${kind}. ${remedy}` };
  }
}

/** Paths start inside the agent. A header that names a secret may hold any placeholder, so ask again once it is revealed. */
export function connectionProblems(agent: Agent): Problem[] {
  if (agent.url === undefined) return [];
  const misspelt = [...placeholderProblems(agent), ...historyProblems(agent)];
  const hidesHeaders = Object.values(agent.headers ?? {}).some((value) => value.startsWith('secret:'));
  const isKnown = agent.type === 'http' && !misspelt.length && !hidesHeaders;
  return [...misspelt, ...pathProblems(agent), ...(isKnown ? omissions(agent) : [])];
}
