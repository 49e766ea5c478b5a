import { addUsage, type Role, type Tokens, type ToolRequest, type Usage } from '@greenroom/contracts';
import type { AttemptEvent } from '@greenroom/connectors';
import type { EarlierMessage } from '@greenroom/definitions';
import { sizeOf } from '@greenroom/json';
import { messageInWords } from '@greenroom/wording';
import { ruleKey } from '@greenroom/worlds';

/** A customer message and all that the agent did about it. Turn 0 is the opening of an agent that speaks first. */
export interface Turn {
  number: number;
  customer?: AttemptEvent<'CustomerSpoke'>['data'];
  agent: string[];
  /** The agent's messages that have buttons. */
  displays: AttemptEvent<'AgentReplied'>['data'][];
  /** Each tool call with its answer, as text. */
  toolCalls: string[];
  /** How many of the agent's answers asked for tools. */
  rounds: number;
  /** Tool calls that wait for their answers, in call order. */
  pending: ToolRequest[];
  /** The agent has said all it will in this turn. */
  answered: boolean;
  /** Its reply broke off. */
  abandoned?: boolean;
  latencyMs: number;
  /** How many calls came through the tool endpoint. */
  endpointCalls: number;
  /** How many the agent says that it sent there: in each of its replies, by round, and in all of its reports. */
  counted: { inReplies: number[]; inReports?: number };
}

/** All that is needed to carry a conversation on. It is a fold of the attempt's events and nothing else. */
export interface Conversation {
  events: AttemptEvent[];
  sessionId?: string;
  /** The messages that it was given to start from. They are in no turn. */
  history?: EarlierMessage[];
  turns: Turn[];
  /** The last of `turns`. */
  turn: Turn;
  /** How many calls each saved rule has answered, by `ruleKey`. */
  served: Map<string, number>;
  usage: Usage;
  /** Of all the events, by `sizeOf`. */
  size: number;
  /** Present after a takeover; true once the agent has had its last word. */
  takeover?: { lastWordSaid: boolean };
  /** A request with the conversation's token has come to the tool endpoint. */
  reachedEndpoint?: boolean;
  /** How it ended, while its traces are awaited. */
  awaitsTraces?: AttemptEvent<'TracesAwaited'>['data'];
  closedByAgent: boolean;
  ended: boolean;
}

function newTurn(customer?: Turn['customer']): Turn {
  const number = customer?.turn ?? 0;
  const tools = { toolCalls: [], rounds: 0, pending: [], endpointCalls: 0, counted: { inReplies: [] } };
  return { number, customer, agent: [], displays: [], answered: false, latencyMs: 0, ...tools };
}

export function initial(): Conversation {
  const turn = newTurn();
  return { events: [], turns: [turn], turn, served: new Map(), usage: {}, size: 0, closedByAgent: false, ended: false };
}

/** Changes the state in place, so that a step costs no more as the conversation grows. */
export function evolve(state: Conversation, event: AttemptEvent): Conversation {
  const { type, data } = event;
  const { turn } = state;
  state.events.push(event);
  state.size += sizeOf(data);
  switch (type) {
    case 'AttemptStarted':
      state.sessionId = data.sessionId;
      state.history = data.history;
      break;
    case 'CustomerSpoke':
      state.turns.push((state.turn = newTurn(data)));
      spend(state, 'customer', data.tokens);
      break;
    case 'AgentReplied':
      if (data.text !== undefined) turn.agent.push(messageInWords({ ...data, text: data.text }));
      if (data.buttons) turn.displays.push(data);
      turn.pending = [...(data.calls ?? [])];
      turn.answered = !turn.pending.length;
      if (!turn.answered) turn.rounds++;
      turn.latencyMs = data.latencyMs;
      if (state.takeover) state.takeover.lastWordSaid = true;
      if (data.closes) state.closedByAgent = true;
      spend(state, 'agent', data.tokens);
      break;
    case 'ToolAnswered': {
      const { id, name, input, rawInput, output, error } = data.call;
      if (!data.traced && turn.pending[0]?.id === id) {
        turn.pending.shift();
        // A call to the tool endpoint is not pending, and its delay is already part of the agent's time.
        turn.latencyMs += data.delayMs ?? 0;
      }
      turn.toolCalls.push(JSON.stringify([name, input ?? rawInput, output, error]));
      if (data.viaEndpoint) turn.endpointCalls++;
      if (data.rule !== undefined) {
        const key = ruleKey(name, data.rule);
        state.served.set(key, (state.served.get(key) ?? 0) + 1);
      }
      spend(state, 'tools', data.tokens);
      break;
    }
    case 'EndpointReached':
      state.reachedEndpoint = true;
      break;
    case 'EndpointCallsCounted': {
      const { counted, rounds } = turn;
      if (data.viaEndpoint) counted.inReports = (counted.inReports ?? 0) + data.count;
      // A streamed reply may give a running total.
      else counted.inReplies[rounds] = Math.max(counted.inReplies[rounds] ?? 0, data.count);
      break;
    }
    case 'HandedOff':
      if (data.handoff === 'takeover' && !data.failed) state.takeover ??= { lastWordSaid: false };
      break;
    case 'ReplyAbandoned':
      turn.abandoned = true;
      break;
    case 'TracesAwaited':
      state.awaitsTraces = data;
      break;
    case 'ConversationEnded':
      state.ended = true;
      break;
    default:
  }
  return state;
}

function spend(state: Conversation, role: Role, tokens: Tokens | undefined): void {
  if (tokens) state.usage = addUsage(state.usage, { [role]: tokens });
}

export const conversationOf = (events: readonly AttemptEvent[]): Conversation => events.reduce(evolve, initial());
