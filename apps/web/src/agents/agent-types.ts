import type { Agent } from '../api/agents.ts';

type Type = Agent['type'];

export const TYPES: Record<Type, string> = {
  'openai-chat': 'OpenAI-compatible chat',
  'openai-responses': 'OpenAI Responses',
  http: 'Any HTTP API',
  a2a: 'A2A',
  'ag-ui': 'AG-UI',
  'ai-sdk': 'Vercel AI SDK (useChat)',
  hosted: 'Built in Greenroom',
};

const MODELS: Type[] = ['openai-chat', 'openai-responses', 'hosted'];
const SERVICES: Type[] = ['http', 'a2a', 'ag-ui', 'ai-sdk'];

/** The browser cannot load the server's own list, so a test holds the two together. */
const ONLY_FOR: Partial<Record<keyof Agent, Type[]>> = {
  baseUrl: MODELS,
  model: MODELS,
  api: ['hosted'],
  parameters: [...MODELS, 'ai-sdk'],
  stream: [...MODELS, 'a2a'],
  speaksFirst: [...MODELS, 'http', 'ag-ui'],
  url: SERVICES,
  oauth: SERVICES,
  reports: SERVICES,
  ignore: SERVICES,
  toolsMocked: [...SERVICES, 'openai-chat', 'openai-responses'],
  specialists: [...SERVICES, 'hosted'],
  knowledge: ['hosted'],
  request: ['http'],
  reply: ['http'],
  session: ['http'],
  poll: ['http'],
  quietFor: ['http'],
  traces: SERVICES,
  traceTimeout: SERVICES,
  traceQuietTime: SERVICES,
};

export const has = (type: Type, field: keyof Agent): boolean => ONLY_FOR[field]?.includes(type) ?? true;

/** The editor keeps what was typed for other types until the save, so that trying a type loses nothing. */
export const withoutOtherTypes = (agent: Agent) =>
  Object.fromEntries(Object.entries(agent).filter(([field]) => has(agent.type, field as keyof Agent))) as Agent;
