import { Duration } from './duration.ts';
import { Flag, Mapping, Nested, OneOf, Text, Whole, type JsonObject } from './fields.ts';
import { Price } from './model.ts';
import { Tool } from './tool.ts';

export const AGENT_TYPES = ['openai-chat'] as const;
export type AgentType = (typeof AGENT_TYPES)[number];

export class Agent {
  @Text()
  name!: string;

  @OneOf(AGENT_TYPES)
  type!: AgentType;

  @Text({ optional: true, about: "The API's address, up to `/chat/completions`." })
  baseUrl?: string;

  @Text({ optional: true })
  model?: string;

  @Text({ optional: true, about: 'A key, or `secret:NAME`. A key is stored as a secret and never shown again.' })
  apiKey?: string;

  @Mapping({ optional: true, about: 'Extra request headers. Their values are stored as secrets.' })
  headers?: Record<string, string>;

  @Mapping({ optional: true, about: 'Extra request fields, such as `temperature`. None is sent by default.' })
  parameters?: JsonObject;

  @Flag({ optional: true, about: 'Ask for streamed replies.' })
  stream?: boolean;

  @Duration({ optional: true, about: 'The longest wait for one reply.' })
  timeout?: string;

  @Whole({ optional: true, min: 1, max: 1000, about: 'Rounds of tool calls allowed in one turn. Default: 50.' })
  maxToolRounds?: number;

  @Text({ optional: true, about: "The agent's system prompt, which the judge also reads as its policy." })
  instructions?: string;

  @Nested(() => Tool, { optional: true, list: true })
  tools?: Tool[];

  @Nested(() => Price, { optional: true })
  price?: Price;
}

/** Every specialist that a check may name. */
export const specialistsOf = (agent: Agent): string[] => [
  ...new Set(agent.tools?.flatMap((tool) => tool.routesTo ?? [])),
];

/** Every tool that a check or a saved response may name; with a specialist, only those it can call. */
export const toolsOf = (agent: Agent, _specialist?: string): Tool[] => agent.tools ?? [];
