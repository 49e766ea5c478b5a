import type { Visibility } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';

/**
 * Whether the agent is a service, not a model whose tool loop Greenroom runs. A service gets a tool endpoint, and
 * may remember or act on a turn, so a turn of unknown fate is never sent to it again.
 */
export const isService = ({ url }: Agent): boolean => url !== undefined;

/**
 * The kinds of step that Greenroom is sure to see. For any other kind, an empty record does not show that nothing
 * happened.
 */
export function visibilityOf(agent: Agent): Visibility {
  const { toolsMocked = !isService(agent), tools = [], reports = [] } = agent;
  if (!isService(agent)) return { tools: toolsMocked, routing: toolsMocked, handoffs: toolsMocked };
  const declares = (meaning: 'routesTo' | 'handoff') => toolsMocked && tools.some((tool) => tool[meaning]);
  return {
    tools: toolsMocked,
    routing: reports.includes('routing') || declares('routesTo'),
    handoffs: reports.includes('handoffs') || declares('handoff'),
  };
}
