import {
  EVIDENCE_KINDS,
  MAX_ENDPOINT_CALLS,
  type EvidenceKind,
  type GapCause,
  type ToolCall,
  type ToolRequest,
} from '@greenroom/contracts';
import { parseJson } from './service/bodies.ts';
import { HANDOFFS, toolsOf, type Agent, type Tool } from '@greenroom/definitions';
import { asText, countValues, isObject, MAX_VALUES, type Json } from '@greenroom/json';
import { agentFault, type Act } from './connector.ts';

/**
 * A call, and what it is declared to mean; nothing is guessed from its name. A route or a handoff that failed was still
 * asked for.
 */
export function withMeaning(
  call: ToolCall,
  { routesTo, handoff }: Partial<Tool> = {},
): [Act & { kind: 'tool' }, ...Act[]] {
  if (call.error === undefined && call.origin !== 'unanswered')
    return [{ kind: 'tool', call }, ...reported({ specialist: routesTo, handoff })];
  const act = { kind: 'tool', call: routesTo ? { ...call, wouldRouteTo: routesTo } : call } as const;
  return handoff ? [act, { kind: 'handoff', handoff, failed: true }] : [act];
}

/** Adds what each unanswered call is declared to mean. An answered call gets its meaning with its answer. */
export const withMeanings = (acts: Act[], agent: Agent): Act[] =>
  acts.flatMap((act) => {
    if (act.kind !== 'tool' || act.call.origin !== 'unanswered') return act;
    const tool = toolsOf(agent).find(({ name }) => name === act.call.name);
    return withMeaning(act.call, tool);
  });

function handoffOf(value: Json): Act {
  const handoff = value === true ? 'takeover' : HANDOFFS.find((kind) => kind === value);
  if (handoff) return { kind: 'handoff', handoff };
  // To pass over it would let a check that there is no handoff pass.
  const kinds = HANDOFFS.join(', ');
  throw agentFault(
    'misbehaviour',
    `The agent reported the handoff ${asText(value).slice(0, 100)}. Use one of: ${kinds}.`,
  );
}

function passageOf(value: Json): Act {
  const { source = null, text = value } = isObject(value) ? value : {};
  return { kind: 'knowledge', source: asText(source ?? 'knowledge'), text: asText(text) };
}

function countOf(value: Json): Act {
  if (typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= MAX_ENDPOINT_CALLS)
    return { kind: 'count', endpointCalls: value };
  const message = `The agent gave \`endpointCalls\` as ${JSON.stringify(value).slice(0, 100).toWellFormed()}. Give a whole number.`;
  return gap('calls_missing', message, ['tools', 'routing', 'handoffs']);
}

/** Reads an agent's `{specialist, handoff, knowledge, endpointCalls}`, by whichever way it came. */
export function reported(report: unknown): Act[] {
  const { specialist, handoff, knowledge, endpointCalls } = isObject(report) ? report : {};
  const acts: Act[] = endpointCalls == null ? [] : [countOf(endpointCalls)];
  if (specialist) acts.push({ kind: 'route', specialist: asText(specialist) });
  for (const passage of [knowledge].flat()) if (passage) acts.push(passageOf(passage));
  return handoff ? [...acts, handoffOf(handoff)] : acts;
}

/** A call that the agent asked for and got no answer to. Asking for a forbidden tool is a violation all the same. */
export function unanswered({ id, name, arguments: rawInput }: ToolRequest): Act & { kind: 'tool' } {
  const input = parseJson(rawInput.trim() || '{}');
  return { kind: 'tool', call: { id, name, ...(isObject(input) ? { input } : { rawInput }), origin: 'unanswered' } };
}

/** `unanswered`, for the calls of one reply. Once their inputs together hold too many values, the rest stay text. */
export function unansweredWithinLimit(): (request: ToolRequest) => Act & { kind: 'tool' } {
  let values = 0;
  return (request) => {
    const { id, name, arguments: rawInput } = request;
    values += countValues(rawInput);
    return values > MAX_VALUES
      ? { kind: 'tool', call: { id, name, rawInput, origin: 'unanswered' } }
      : unanswered(request);
  };
}

export const gap = (cause: GapCause, message: string, of: EvidenceKind[] = [...EVIDENCE_KINDS]): Act => ({
  kind: 'gap',
  gap: { cause, of, message },
});

export const say = (text: string): Act => ({ kind: 'say', text });

/** The gap for a body that could not be decoded for certain, if it is one. */
export const garbledGaps = ({ garbled }: { garbled?: string }): Act[] =>
  garbled ? [gap('unread', `A reply could not be decoded. ${garbled} Have the agent send UTF-8.`)] : [];
