import type { ToolCall, ToolRequest } from '@greenroom/contracts';
import {
  END_CONVERSATION,
  rulesFor,
  type Agent,
  type Scenario,
  type Tool,
  type ToolResponse,
} from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { isObject, parseBounded, type Change, type JsonObject, type RegexTest } from '@greenroom/json';
import { answers, chooseResponse, filledResponse, type LiveWorld } from '@greenroom/worlds';

export interface Answer {
  call: ToolCall;
  rule?: number;
  delayMs?: number;
  /** The output is yet to be rendered from this description. */
  describe?: string;
  /** Which of the tool's outcomes that description is of. */
  outcome?: string;
  /** The output is yet to be found in the knowledge source that the tool is named after. */
  search?: boolean;
  /** What the rule that answered does to the state. */
  changes?: Change[];
}

export interface AnswerContext extends Pick<Scenario, 'toolResponses'> {
  agent: Agent;
  served: ReadonlyMap<string, number>;
  /** The tool's declaration. */
  tool?: Tool;
  /** The agent has no such tool at this point. */
  unknown: boolean;
  world?: Pick<LiveWorld, 'origin' | 'state' | 'tools'>;
}

const GENERIC = { status: 'ok', note: 'This response is simulated, and has no further details.' };

function parseInput(text: string): JsonObject | undefined {
  try {
    // Some servers send nothing for a tool without inputs.
    const input = parseBounded(text.trim() || '{}');
    return isObject(input) ? input : undefined;
  } catch {
    return undefined;
  }
}

function saved(call: Omit<ToolCall, 'origin'>, response: ToolResponse, state?: JsonObject): Answer {
  const { describe, outcome } = response;
  const { changes, ...result } = filledResponse(response, { input: call.input ?? {}, state });
  if (describe != null) return { call: { ...call, origin: 'described' }, describe, outcome, changes };
  return { call: { ...call, ...result, origin: 'saved' }, changes };
}

function unsaved(call: Omit<ToolCall, 'origin'>, { agent, tool }: AnswerContext): Answer {
  const native = (output: string): Answer => ({ call: { ...call, output, origin: 'native' } });
  if (agent.knowledge?.some(({ name }) => name === call.name))
    return { call: { ...call, origin: 'native' }, search: true };
  if (tool?.routesTo) return native(`The conversation is now with ${tool.routesTo}.`);
  if (tool?.handoff === 'takeover') return native('A person is taking over the conversation.');
  if (tool?.handoff) return native(`The request for ${tool.handoff} was passed to a person.`);
  if (agent.type === 'hosted' && call.name === END_CONVERSATION) return native('The conversation is closed.');
  return { call: { ...call, output: GENERIC, origin: 'simulated' } };
}

/** A sandbox is not sent the tools that are Greenroom's own doing, such as a handoff. The world's code may take one over. */
function byWorld(call: Omit<ToolCall, 'origin'>, context: AnswerContext): Answer | undefined {
  const { world } = context;
  if (!world || !answers(world, call.name)) return undefined;
  if (world.origin === 'sandbox' && unsaved(call, context).call.origin === 'native') return undefined;
  return { call: { ...call, origin: world.origin } };
}

/** How a call is answered: by a rule that matches, else by the world, which is yet to be asked. No branch reaches a real tool. */
export function decideAnswer(
  { id, name, arguments: rawInput }: ToolRequest,
  context: AnswerContext,
  test: RegexTest,
): Answer {
  const { toolResponses, served, unknown, world } = context;
  const input = parseInput(rawInput);
  if (!input) return { call: { id, name, rawInput, error: 'The arguments must be a JSON object.', origin: 'invalid' } };
  const call = { id, name, input };
  if (unknown) return { call: { ...call, error: `There is no tool named ${name}.`, origin: 'invalid' } };
  const rules = rulesFor(name, toolResponses);
  if (!rules.length) return byWorld(call, context) ?? unsaved(call, context);
  const chosen = chooseResponse(name, rules, { input, state: world?.state }, served, test);
  if (!chosen) {
    const error = `${name} has no result for these inputs.`;
    return byWorld(call, context) ?? { call: { ...call, error, origin: 'unmatched' } };
  }
  const { delay } = chosen.response;
  const delayMs = delay ? Math.round(milliseconds(delay)) : undefined;
  return { ...saved(call, chosen.response, world?.state), rule: chosen.rule, delayMs };
}
