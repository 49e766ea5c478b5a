import type { Visibility } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';

/**
 * Whether the agent is a service, not a model whose tool loop Greenroom runs. A service gets a tool endpoint, and
 * may remember or act on a turn, so a turn of unknown fate is never sent to it again.
 */
export const isService = ({ url }: Agent): boolean => url !== undefined;

const mocksToolWith = ({ toolsMocked = false, tools = [] }: Agent, meaning: 'routesTo' | 'handoff'): boolean =>
  toolsMocked && tools.some((tool) => tool[meaning]);

/**
 * The kinds of step that Greenroom is sure to see. For any other kind, an empty record does not show that nothing
 * happened.
 */
export function visibilityOf(agent: Agent): Visibility {
  const { toolsMocked = !isService(agent), reports = [] } = agent;
  if (!isService(agent)) return { tools: toolsMocked, routing: toolsMocked, handoffs: toolsMocked };
  return {
    tools: toolsMocked,
    routing: reports.includes('routing') || mocksToolWith(agent, 'routesTo'),
    handoffs: reports.includes('handoffs') || mocksToolWith(agent, 'handoff'),
  };
}

/** The kinds of step that a service promises to show, and may send to the tool endpoint. */
export function endpointEvidenceOf(agent: Agent): (keyof Visibility)[] {
  if (!isService(agent)) return [];
  const { toolsMocked, reports = [], reply } = agent;
  const mayComeThere = {
    tools: toolsMocked,
    routing: mocksToolWith(agent, 'routesTo') || (reports.includes('routing') && !reply?.specialist),
    handoffs: mocksToolWith(agent, 'handoff') || (reports.includes('handoffs') && !reply?.handoff),
  };
  return (['tools', 'routing', 'handoffs'] as const).filter((kind) => mayComeThere[kind]);
}

/** An AG-UI agent is offered its declared tools as the client's. It asks for those in its stream, with no endpoint. */
export const hasClientTools = ({ type, tools = [] }: Agent): boolean => type === 'ag-ui' && tools.length > 0;
