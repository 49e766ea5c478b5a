import type { EndReason, Fault, ToolRequest } from '@greenroom/contracts';
import { isFullyScripted, toolRoundsOf, type Agent, type PlannedScenario } from '@greenroom/definitions';
import { choicesIn } from '../customer/buttons.ts';
import type { PresetMessage } from './fork.ts';
import { questionsIn } from './questions.ts';
import { goesInCircles } from './repetition.ts';
import type { Conversation, Turn } from './state.ts';

export interface Ending {
  kind: 'end';
  reason: EndReason;
  fault?: Fault;
}

type AgentMove = Ending | { kind: 'ask-agent' } | { kind: 'answer-tool'; request: ToolRequest };
type CustomerMove = Ending | { kind: 'ask-customer' } | { kind: 'read-script'; line: PresetMessage };

/** A fork's presets go before the scenario's own script. */
export type ForkableScenario = PlannedScenario & { presets?: PresetMessage[] };

const BROKEN_REPLY: Fault = { source: 'agent', kind: 'outage', message: "The agent's reply broke off." };

export const interruptedBy = (fault: Fault): Ending => ({ kind: 'end', reason: 'interrupted', fault });

export const endlessTools = (agent: Agent): Fault => ({
  source: 'agent',
  kind: 'misbehaviour',
  message: `The agent still called tools after ${toolRoundsOf(agent)} rounds in one turn. If it needs more, raise \`maxToolRounds\`.`,
});

/** What is left of the agent's turn. Nothing, when the customer is to speak. */
export function agentMove(
  { turn, takeover, closedByAgent, history }: Conversation,
  agent: Agent,
): AgentMove | undefined {
  // Only after a crash between recording a broken reply and ending the conversation.
  if (turn.abandoned) return interruptedBy(BROKEN_REPLY);
  if (turn.rounds > toolRoundsOf(agent)) return interruptedBy(endlessTools(agent));
  const [request] = turn.pending;
  if (request) return { kind: 'answer-tool', request };
  // After a takeover the agent gets one more answer, in which to tell the customer.
  if (takeover && (takeover.lastWordSaid || turn.answered)) return { kind: 'end', reason: 'takeover' };
  if (closedByAgent) return { kind: 'end', reason: 'agent_ended' };
  if (!turn.answered && (turn.customer || (agent.speaksFirst && !history?.length))) return { kind: 'ask-agent' };
  return undefined;
}

/**
 * A customer may say "Yes, go ahead, thanks!" and be done, while the agent still needs an answer to carry it out.
 * Each question brings the customer back only once, or an agent that ends every reply with one would never finish.
 */
function asksSomethingNew(turn: Turn, turns: Turn[]): boolean {
  const earlier = turns.filter((other) => other !== turn && other.customer?.status === 'done');
  const asked = new Set(questionsIn(earlier.flatMap(({ agent }) => agent)));
  const offered = new Set(earlier.flatMap(choicesIn).map(({ payload }) => payload));
  if (choicesIn(turn).some(({ payload }) => !offered.has(payload))) return true;
  return questionsIn(turn.agent).some((question) => !asked.has(question));
}

/** What follows a complete turn. A script is sent whole, whatever the limit of turns. */
export function customerMove({ turn, turns }: Conversation, scenario: ForkableScenario): CustomerMove {
  const text = scenario.script?.[turn.number];
  const line = scenario.presets?.[turn.number] ?? (text !== undefined && { text, status: 'scripted' as const });
  if (line) return { kind: 'read-script', line };
  if (isFullyScripted(scenario)) return { kind: 'end', reason: 'script_ended' };
  if (turn.customer?.status === 'done') {
    const mayGoOn = turn.number < scenario.maxTurns && asksSomethingNew(turn, turns);
    return mayGoOn ? { kind: 'ask-customer' } : { kind: 'end', reason: 'customer_done' };
  }
  if (turn.customer?.status === 'gave_up') return { kind: 'end', reason: 'customer_gave_up' };
  if (turn.number >= scenario.maxTurns) return { kind: 'end', reason: 'max_turns' };
  if (goesInCircles(turns)) return { kind: 'end', reason: 'repetition' };
  return { kind: 'ask-customer' };
}
