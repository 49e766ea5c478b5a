import { milliseconds } from '@greenroom/duration';
import { chooseFrom, hinted, key, repeated, type Problem } from '@greenroom/errors';
import type { JsonObject } from '@greenroom/json';
import { Duration, Flag, HttpHeaders, Mapping, Name, Nested, OneOf, Text, Url, Whole } from '@greenroom/validation';
import { KnowledgeSource, Specialist } from './agent-hosted.ts';
import {
  httpOriginOf,
  isSocketUrl,
  OAuthClient,
  Polling,
  ReplyPaths,
  SessionRequest,
  TurnRequest,
} from './agent-http.ts';
import { toolsOf } from './agent-tools.ts';
import { ConnectionName, Price, routeProblems, Variables } from './model.ts';
import { Tool } from './tool.ts';

export const AGENT_TYPES = ['openai-chat', 'openai-responses', 'http', 'a2a', 'ag-ui', 'hosted', 'ai-sdk'] as const;
export type AgentType = (typeof AGENT_TYPES)[number];

export const DEFAULT_AGENT_TIMEOUT = '60s';

const APIS = ['chat', 'responses'] as const;
const REPORTS = ['routing', 'handoffs', 'tools'] as const;

export class Agent {
  @Name()
  name!: string;

  @OneOf(AGENT_TYPES)
  type!: AgentType;

  @Url({ optional: true, about: "The model API's address, up to `/chat/completions` or `/responses`." })
  baseUrl?: string;

  @Text({ optional: true })
  model?: string;

  @OneOf(APIS, {
    optional: true,
    about: "A hosted agent's API. Default: Chat Completions, or Responses for a model that refuses tools there.",
  })
  api?: (typeof APIS)[number];

  @Url({ optional: true, orSocket: true, about: 'The address of an `http`, `a2a`, `ag-ui` or `ai-sdk` agent.' })
  url?: string;

  @Text({ optional: true, about: 'A key, or `secret:NAME`. A key is stored as a secret and never shown again.' })
  apiKey?: string;

  @HttpHeaders({ optional: true, about: 'Extra request headers. Their values are stored as secrets.' })
  headers?: Record<string, string>;

  @Nested(() => OAuthClient, { optional: true })
  oauth?: OAuthClient;

  @Mapping({ optional: true, about: 'Extra request fields, such as `temperature`. None is sent by default.' })
  parameters?: JsonObject;

  @Variables()
  variables?: Record<string, string>;

  @Flag({ optional: true, about: 'Ask for streamed replies.' })
  stream?: boolean;

  @Nested(() => TurnRequest, { optional: true, about: "What to send, in place of Greenroom's own protocol." })
  request?: TurnRequest;

  @Nested(() => ReplyPaths, { optional: true, about: "How to read replies, in place of Greenroom's own protocol." })
  reply?: ReplyPaths;

  @Nested(() => SessionRequest, { optional: true })
  session?: SessionRequest;

  @Flag({ optional: true, about: 'The agent opens each conversation.' })
  speaksFirst?: boolean;

  @Flag({
    optional: true,
    about: 'For an agent that runs its own tools. True: all go through Greenroom. False: they run for real.',
  })
  toolsMocked?: boolean;

  @OneOf(REPORTS, { optional: true, list: true, about: 'What the agent always reports, so that silence means none.' })
  reports?: (typeof REPORTS)[number][];

  @Text({
    optional: true,
    list: true,
    about: "Names of events, fields or media types in the agent's replies that the customer never sees.",
  })
  ignore?: string[];

  @Duration({ optional: true, about: 'The longest wait for one reply.' })
  timeout?: string;

  @Whole({ optional: true, min: 1, max: 1000, about: 'Rounds of tool calls allowed in one turn. Default: 50.' })
  maxToolRounds?: number;

  @Text({ optional: true, about: "The agent's system prompt, which the judge also reads as its policy." })
  instructions?: string;

  @Nested(() => Tool, { optional: true, list: true })
  tools?: Tool[];

  @Nested(() => Specialist, { optional: true, list: true })
  specialists?: Specialist[];

  @Nested(() => KnowledgeSource, { optional: true, list: true })
  knowledge?: KnowledgeSource[];

  @Nested(() => Price, { optional: true })
  price?: Price;

  @Nested(() => Polling, { optional: true })
  poll?: Polling;

  @Duration({ optional: true, about: "The silence that ends a WebSocket agent's turn, if no event does. Default: 1s." })
  quietFor?: string;

  @Flag({ optional: true, about: "Each turn carries a `traceparent`, and the agent's OTLP spans are evidence." })
  traces?: boolean;

  @Duration({ optional: true, about: 'The longest wait for traces after a conversation. Default: 20s, at most 50s.' })
  traceTimeout?: string;

  @Duration({ optional: true, about: 'How long no span must come before traces count as whole. Default: 1s.' })
  traceQuietTime?: string;

  @ConnectionName()
  connection?: string;

  static check(agent: Agent): Problem[] {
    return agentProblems(agent);
  }
}

export const toolRoundsOf = (agent: Agent): number => agent.maxToolRounds ?? 50;

/** A tool call that comes during the wait is held by a gateway, for a minute at most, until the attempt has ended. */
const MAX_TRACE_TIMEOUT = '50s';

export const traceWaitOf = ({ traceTimeout = '20s', traceQuietTime = '1s' }: Agent) => ({
  timeoutMs: milliseconds(traceTimeout),
  quietMs: milliseconds(traceQuietTime),
});

type Field = keyof Agent;

const MODEL: Field[] = ['baseUrl', 'model', 'parameters', 'stream'];
const TRACES: Field[] = ['traces', 'traceTimeout', 'traceQuietTime'];
const SERVICE: Field[] = [...TRACES, 'url', 'oauth', 'toolsMocked', 'reports', 'ignore', 'specialists'];

/** The fields that only some types have. A new type does not compile until it is here, and has a connector. */
const FIELDS: Record<AgentType, { required: Field[]; allowed: Field[] }> = {
  'openai-chat': { required: ['baseUrl', 'model'], allowed: [...MODEL, 'toolsMocked', 'speaksFirst'] },
  'openai-responses': { required: ['baseUrl', 'model'], allowed: [...MODEL, 'toolsMocked', 'speaksFirst'] },
  hosted: { required: ['model'], allowed: [...MODEL, 'api', 'specialists', 'knowledge', 'speaksFirst'] },
  http: {
    required: ['url', 'toolsMocked'],
    allowed: [...SERVICE, 'request', 'reply', 'session', 'poll', 'quietFor', 'speaksFirst'],
  },
  a2a: { required: ['url', 'toolsMocked'], allowed: [...SERVICE, 'stream'] },
  'ag-ui': { required: ['url', 'toolsMocked'], allowed: [...SERVICE, 'speaksFirst'] },
  'ai-sdk': { required: ['url'], allowed: [...SERVICE, 'parameters'] },
};
const PARTICULAR = new Set(Object.values(FIELDS).flatMap(({ allowed }) => allowed));

export const hasField = (type: AgentType, field: Field): boolean =>
  !PARTICULAR.has(field) || FIELDS[type].allowed.includes(field);

const DECLARE_TOOLS = hinted`This agent runs its own tools, so say whether they are mocked. Either all of them go through Greenroom${key('toolsMocked: true')}, or you accept that they run for real${key('toolsMocked: false')}.`;

function* fieldProblems(agent: Agent): Generator<Problem> {
  const isAddress = (field: Field) => field === 'url' || field === 'baseUrl';
  const required = FIELDS[agent.type].required.filter((field) => !(agent.connection && isAddress(field)));
  for (const field of required.filter((name) => agent[name] == null)) {
    const text =
      field === 'toolsMocked' ? DECLARE_TOOLS : { message: `An agent of type ${agent.type} needs \`${field}\`.` };
    yield { code: 'required', path: [field], ...text };
  }
  for (const field of PARTICULAR) {
    if (agent[field] == null || hasField(agent.type, field)) continue;
    yield {
      code: 'incompatible',
      path: [field],
      message: `An agent of type ${agent.type} has no \`${field}\`. Remove it.`,
    };
  }
}

function* addressProblems({ url, session, poll }: Agent): Generator<Problem> {
  if (url && new URL(url).host.includes('{{')) {
    yield {
      code: 'invalid_value',
      path: ['url'],
      message: 'A placeholder may stand in the path or the query, but not in the host.',
    };
  }
  for (const [field, other] of Object.entries({ session: session?.url, poll: poll?.url })) {
    if (!url || !other || httpOriginOf(other) === httpOriginOf(url)) continue;
    const message = "It gets the agent's keys, so it must be on the same origin as `url`.";
    yield { code: 'incompatible', path: [field, 'url'], message };
  }
}

function* transportProblems({ type, url, request, poll, quietFor }: Agent): Generator<Problem> {
  const isSocket = isSocketUrl(url);
  const mistakes: [unknown, Problem['path'], string][] = [
    [
      isSocket && type !== 'http',
      ['url'],
      'Only an `http` agent may be on a WebSocket. Give its http:// or https:// address.',
    ],
    [isSocket && poll, ['poll'], 'A WebSocket is not polled. Remove it.'],
    [
      isSocket && request?.method === 'GET',
      ['request', 'method'],
      'A message on a WebSocket has no method. Remove it.',
    ],
    [
      !isSocket && quietFor && type === 'http',
      ['quietFor'],
      'It is for a `url` that starts with ws:// or wss://. Remove it.',
    ],
    [poll?.url && poll.link, ['poll', 'link'], 'Give `url` or `link`, not both.'],
  ];
  for (const [applies, path, message] of mistakes) if (applies) yield { code: 'incompatible', path, message };
}

const REAL_TOOLS = ['tools', 'web_search_options', 'search_parameters', 'mcp_servers'];

function* parameterProblems({ parameters = {}, toolsMocked, type }: Agent): Generator<Problem> {
  if (hasField(type, 'url')) return;
  for (const name of REAL_TOOLS.filter((field) => toolsMocked !== false && Object.hasOwn(parameters, field))) {
    const message =
      "The provider would run these tools for real. Declare them in the agent's `tools`, or add `toolsMocked: false`.";
    yield { code: 'incompatible', path: ['parameters', name], message };
  }
}

function* traceProblems(agent: Agent): Generator<Problem> {
  const { timeoutMs, quietMs } = traceWaitOf(agent);
  if (timeoutMs > milliseconds(MAX_TRACE_TIMEOUT))
    yield { code: 'invalid_value', path: ['traceTimeout'], message: `Give ${MAX_TRACE_TIMEOUT} at most.` };
  if (agent.traceQuietTime && quietMs > timeoutMs)
    yield { code: 'incompatible', path: ['traceQuietTime'], message: 'Give no more than `traceTimeout`.' };
}

function* nameProblems(agent: Agent): Generator<Problem> {
  yield* repeated('specialists', agent.specialists, 'name');
  const seen = new Set<string>();
  for (const [i, { name }] of toolsOf(agent).entries()) {
    const path = i < (agent.tools?.length ?? 0) ? ['tools', i, 'name'] : [];
    if (seen.has(name))
      yield { code: 'duplicate', path, message: `Two of the agent's tools would be named ${name}. Rename one.` };
    seen.add(name);
  }
  for (const [i, specialist] of (agent.specialists ?? []).entries()) {
    for (const kind of ['tools', 'knowledge'] as const) {
      const choices = agent[kind]?.map(({ name }) => name) ?? [];
      for (const name of specialist[kind]?.filter((named) => !choices.includes(named)) ?? []) {
        const message = `The agent's \`${kind}\` has no \`${name}\`. ${choices.length ? chooseFrom(choices, name) : 'Add it there.'}`;
        yield { code: 'unknown_name', path: ['specialists', i, kind], message };
      }
    }
  }
}

/** The mistakes in an agent whose fields are each well formed. Paths start inside the agent. */
const agentProblems = (agent: Agent): Problem[] =>
  [
    fieldProblems,
    routeProblems,
    addressProblems,
    transportProblems,
    parameterProblems,
    traceProblems,
    nameProblems,
  ].flatMap((check) => [...check(agent)]);
