import type { KnowledgeSource, Specialist } from './agent-hosted.ts';
import type { Tool } from './tool.ts';

/** The fields of an agent that say which tools it has. */
interface Toolset {
  type: string;
  tools?: Tool[];
  specialists?: Specialist[];
  knowledge?: KnowledgeSource[];
}

export const END_CONVERSATION = 'end_conversation';

const NO_INPUTS = { type: 'object', properties: {} };

const routeTo = ({ name, description = '' }: Specialist): Tool => ({
  name: `route_to_${name.replace(/[^\w-]+/g, '_')}`.slice(0, 64),
  description: `Pass the conversation to the specialist ${name}. ${description}`.trim(),
  parameters: NO_INPUTS,
  routesTo: name,
});

const search = ({ name, description = '' }: KnowledgeSource): Tool => ({
  name,
  description: `Search this knowledge source. ${description}`.trim(),
  parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
});

const HAND_OFF: Tool = {
  name: 'hand_off',
  description: 'Hand the conversation over to a person.',
  parameters: { type: 'object', properties: { reason: { type: 'string' } } },
  handoff: 'takeover',
};

const END: Tool = {
  name: END_CONVERSATION,
  description: 'Close the conversation, once nothing is left to do.',
  parameters: NO_INPUTS,
};

const ownedBy = ({ tools = [], knowledge = [] }: Specialist): string[] => [...tools, ...knowledge];

function allTools({ type, tools = [], specialists = [], knowledge = [] }: Toolset): Tool[] {
  if (type !== 'hosted') return tools;
  const handOff = tools.some((tool) => tool.handoff === 'takeover') ? [] : [HAND_OFF];
  return [...tools, ...knowledge.map(search), ...specialists.map(routeTo), ...handOff, END];
}

/** A hosted agent's supervisor gets every tool that no specialist lists. */
export function supervisorToolsOf(agent: Toolset): Tool[] {
  const claimed = new Set(agent.specialists?.flatMap(ownedBy));
  return allTools(agent).filter((tool) => !claimed.has(tool.name));
}

/** Every tool that a check or a saved response may name; with a specialist, only those it can call. */
export function toolsOf(agent: Toolset, specialist?: string): Tool[] {
  const chosen = agent.specialists?.find(({ name }) => name === specialist);
  if (!chosen || (agent.type !== 'hosted' && !chosen.tools)) return allTools(agent);
  const actions = supervisorToolsOf(agent).filter((tool) => tool.handoff ?? tool.routesTo ?? tool === END);
  const names = new Set([...ownedBy(chosen), ...actions.map(({ name }) => name)]);
  return allTools(agent).filter((tool) => names.has(tool.name));
}

/** Every specialist that a check may name. */
export const specialistsOf = ({ specialists = [], tools = [] }: Toolset): string[] => [
  ...new Set([...specialists.map(({ name }) => name), ...tools.flatMap((tool) => tool.routesTo ?? [])]),
];
