// What a request to the tool endpoint shows of the agent when it gets no answer.
import { unanswered, withMeanings, type Act } from '@greenroom/connectors';
import type { ToolEndpointRequest, ToolRequest } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';

const MAX_QUOTED = 300;
const MAX_REFUSED_CALLS = 20;

type Refused = ToolEndpointRequest<'refused'>['input'];

export const shortened = (text: string): string => text.slice(0, MAX_QUOTED).toWellFormed();

/** Asking for a tool that routes or hands off is a route or a handoff, answered or not. */
export const unansweredCall = (request: ToolRequest, agent: Agent): Act[] => withMeanings([unanswered(request)], agent);

export const refusedCalls = ({ calls }: Refused, agent: Agent): Act[] =>
  calls.slice(0, MAX_REFUSED_CALLS).flatMap((call) => unansweredCall({ ...call, name: shortened(call.name) }, agent));

export const refusalInWords = ({ request, reason }: Refused): string =>
  `The tool endpoint refused the agent's ${shortened(request)}, so a step may be missing. ${shortened(reason)}`;
