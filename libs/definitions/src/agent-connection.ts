// Mistakes in how an agent is asked and read, with which a check could never fail. They are no part of `Agent.check`,
// because runs and exports that hold such an agent must still open.
import { chooseFrom, type Problem } from '@greenroom/errors';
import { isObject, pathMistake, placeholdersIn, type Json } from '@greenroom/json';
import { NATIVE_REQUEST, type RequestTemplate } from './agent-http.ts';
import type { Agent } from './agent.ts';

const PLACEHOLDERS = ['message', 'messages', 'sessionId', 'context', 'channel', 'tools'];
const TOOL_PLACEHOLDERS = ['tools.url', 'tools.token', 'tools.mcpUrl', 'tools.reportUrl'];
const REPLY_PATHS = ['text', 'sessionId', 'specialist', 'handoff', 'knowledge', 'endpointCalls', 'end'] as const;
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

/** The placeholders that an agent's requests hold, such as `tools.token`. */
export const placeholdersOf = (agent: Agent): string[] =>
  [...inEachTurn(agent), ...inSession(agent)].map(({ name }) => name);

function* placeholderProblems(agent: Agent): Generator<Problem> {
  for (const { name, path } of [...inEachTurn(agent), ...inSession(agent)]) {
    // A reference to a secret, which the catalog checks. A header refers to one with its whole value instead.
    if (/^secret:[\w.-]+$/.test(name) && path[0] !== 'headers') continue;
    const shown = `\`{{${name.slice(0, 100)}}}\``;
    if (agent.type !== 'http') {
      const message = `${shown} would be sent as it is: only an \`http\` agent has placeholders. Write its value.`;
      yield { code: 'incompatible', path, message };
    } else if (/^(context|messages)[.[]/.test(name)) {
      const mistake = /\s/.test(name) ? 'It cannot hold a space.' : pathMistake(name);
      if (mistake) yield { code: 'invalid_value', path, message: `${shown} would never be filled. ${mistake}` };
    } else if (![...PLACEHOLDERS, ...TOOL_PLACEHOLDERS].includes(name)) {
      const advice = chooseFrom(name.startsWith('tools.') ? TOOL_PLACEHOLDERS : PLACEHOLDERS, name);
      yield { code: 'unknown_name', path, message: `There is no placeholder ${shown}. ${advice}` };
    }
  }
}

function* pathProblems({ reply }: Agent): Generator<Problem> {
  for (const field of REPLY_PATHS) {
    const mistake = reply?.[field] && pathMistake(reply[field]);
    if (!mistake) continue;
    yield { code: 'invalid_value', path: ['reply', field], message: `This path would never match. ${mistake}` };
  }
}

/** What the agent must be told, and what it promises to show, needs a way to get there. */
function* omissions(agent: Agent): Generator<Problem> {
  const { toolsMocked, reports = [], reply, request } = agent;
  if (!inEachTurn(agent).some(({ name }) => name === 'message' || name === 'messages')) {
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
  const misspelt = [...placeholderProblems(agent)];
  const hidesHeaders = Object.values(agent.headers ?? {}).some((value) => value.startsWith('secret:'));
  const isKnown = agent.type === 'http' && !misspelt.length && !hidesHeaders;
  return [...misspelt, ...pathProblems(agent), ...(isKnown ? omissions(agent) : [])];
}
