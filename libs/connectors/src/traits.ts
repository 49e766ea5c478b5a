import type { Visibility } from '@greenroom/contracts';
import { hasField, type Agent } from '@greenroom/definitions';
import type { AttemptEvent } from './connector.ts';
import { savedValue } from './service/history.ts';

/**
 * Whether the agent is a service, not a model whose tool loop Greenroom runs. A service gets a tool endpoint, and
 * may remember or act on a turn, so a turn of unknown fate is never sent to it again.
 */
export const isService = ({ type }: Agent): boolean => hasField(type, 'url');

const hasToolWith = ({ tools = [] }: Agent, meaning: 'routesTo' | 'handoff'): boolean =>
  tools.some((tool) => tool[meaning]);

/**
 * The kinds of step that Greenroom is sure to see. For any other kind, an empty record does not show that nothing
 * happened.
 */
export function visibilityOf(agent: Agent): Visibility {
  const { toolsMocked = !isService(agent), reports = [], traces = false } = agent;
  if (!isService(agent)) return { tools: toolsMocked, routing: toolsMocked, handoffs: toolsMocked };
  const tools = toolsMocked || traces || reports.includes('tools');
  return {
    tools,
    routing: traces || reports.includes('routing') || (tools && hasToolWith(agent, 'routesTo')),
    handoffs: reports.includes('handoffs') || (tools && hasToolWith(agent, 'handoff')),
  };
}

/** The kinds of step that a service promises to show, and may send to the tool endpoint. */
export function endpointEvidenceOf(agent: Agent, history: readonly AttemptEvent[] = []): (keyof Visibility)[] {
  if (!isService(agent)) return [];
  const { type, toolsMocked = false, reports = [], reply } = agent;
  // A native agent has two ways to report its calls. `toolCalls` in every reply, even empty, shows which one it takes.
  const alwaysLists = savedValue(history, 'listsCalls') && !savedValue(history, 'omitsCalls');
  const callsAreInReplies = type !== 'http' || reply?.toolCalls || alwaysLists;
  const tools = toolsMocked || (reports.includes('tools') && !callsAreInReplies);
  const mayComeThere = {
    tools,
    routing: (tools && hasToolWith(agent, 'routesTo')) || (reports.includes('routing') && !reply?.specialist),
    handoffs: (tools && hasToolWith(agent, 'handoff')) || (reports.includes('handoffs') && !reply?.handoff),
  };
  return (['tools', 'routing', 'handoffs'] as const).filter((kind) => mayComeThere[kind]);
}

/** An AG-UI or AI SDK agent asks for the client's tools in its stream, with no endpoint. */
export const hasClientTools = ({ type, tools = [] }: Agent): boolean =>
  (type === 'ag-ui' || type === 'ai-sdk') && tools.length > 0 && tools.every(({ client }) => client !== false);
