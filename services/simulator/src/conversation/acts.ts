import {
  BrokenReply,
  gap,
  unansweredWithinLimit,
  withMeanings,
  type Act,
  type AttemptEvent,
  type Reply,
} from '@greenroom/connectors';
import { FaultError, type Fault, type Tokens } from '@greenroom/contracts';
import { DEFAULT_AGENT_TIMEOUT, type Agent } from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { countValues, sizeOf, VALUE_SIZE } from '@greenroom/json';
import type { Conversation, Turn } from './state.ts';

const MAX_STEPS = 500;
const MAX_CHARACTERS = 1_000_000;
/** By `sizeOf`, so about bytes of memory. Every service that reads the conversation holds as much. */
const MAX_REPLY_SIZE = 4_000_000;
const MAX_CONVERSATION_SIZE = 16_000_000;

const misbehaviour = (message: string): Fault => ({ source: 'agent', kind: 'misbehaviour', message });
const OVERGROWN = misbehaviour(`The conversation grew to more than ${MAX_CONVERSATION_SIZE / 1e6} MB of data to keep.`);

const TIMED_OUT = gap(
  'timed_out',
  "A reply outlasted the agent's `timeout`, so its time is unknown. Set `timeout` above any `repliesWithin`.",
  ['timing'],
);

/** Node's timers count from the start of the event loop's turn, so one can seem to fire a little early. */
const timeoutOf = ({ timeout = DEFAULT_AGENT_TIMEOUT }: Agent): number => 0.9 * milliseconds(timeout);

const charactersOf = (act: Act): number => (act.kind === 'say' ? act.text : JSON.stringify(act)).length;
const sum = <T>(items: T[], measure: (item: T) => number) => items.reduce((total, item) => total + measure(item), 0);

/**
 * The fault of a reply that is too large. It would be sent on, at a price, to the customer's model and the judge, and
 * be read again by every service after each restart.
 */
function oversized({ acts, calls = [], native }: Reply, { size: earlier }: Conversation): Fault | undefined {
  const inputs = calls.map((call) => call.arguments);
  if (
    acts.length + calls.length > MAX_STEPS ||
    sum(acts, charactersOf) + sum(inputs, ({ length }) => length) > MAX_CHARACTERS
  )
    return misbehaviour(`One reply of the agent held more than ${MAX_STEPS} steps or ${MAX_CHARACTERS} characters.`);
  // A call's arguments are text here, and are parsed when it is answered.
  const size = sizeOf([acts, calls, native]) + sum(inputs, (input) => countValues(input) * VALUE_SIZE);
  if (size > MAX_REPLY_SIZE)
    return misbehaviour(`One reply of the agent held more than ${MAX_REPLY_SIZE / 1e6} MB of data to keep.`);
  return earlier + size > MAX_CONVERSATION_SIZE ? OVERGROWN : undefined;
}

/** For steps that come by another way than a reply. */
export function refuseOvergrown({ size }: Conversation): void {
  if (size > MAX_CONVERSATION_SIZE) throw new FaultError(OVERGROWN);
}

/** An oversized reply ends the conversation. As much of it as fits is kept, since that may hold a violation. */
export function refuseOversized(reply: Reply, conversation: Conversation): void {
  const fault = oversized(reply, conversation);
  if (!fault) return;
  const { acts, calls = [], durationMs } = reply;
  throw new BrokenReply(fault, {
    acts: [...acts, ...calls.slice(0, MAX_STEPS).map(unansweredWithinLimit())],
    durationMs,
  });
}

/** An act that does not fit, cut down to what can still show a violation. */
function clipped(act: Act, characters: number): Act | undefined {
  if (act.kind === 'say' && characters > 0) return { kind: 'say', text: act.text.slice(0, characters).toWellFormed() };
  if (act.kind !== 'tool') return undefined;
  const { id, name, origin } = act.call;
  return {
    kind: 'tool',
    call: { id: id.slice(0, 200), name: name.slice(0, 200), rawInput: '(too large to keep)', origin },
  };
}

function eventsWithinLimits(acts: Act[], at: Pick<Turn, 'number' | 'latencyMs'>): AttemptEvent[] {
  let [characters, size] = [MAX_CHARACTERS, MAX_REPLY_SIZE];
  return acts.flatMap((act) => {
    const kept = sizeOf(act) <= size && charactersOf(act) <= characters ? act : clipped(act, characters);
    if (!kept) return [];
    characters -= charactersOf(kept);
    size -= sizeOf(kept);
    return eventOf(kept, at);
  });
}

/** The events of what an agent sent after its last reply. It comes with a gap, so what does not fit hides nothing. */
export const eventsAfterReplies = (acts: Act[], turn: Turn): AttemptEvent[] =>
  eventsWithinLimits(acts.slice(0, MAX_STEPS), turn);

/**
 * The events of what arrived before a reply broke, within the limits of one reply, and the fault that ends the
 * conversation. If not all of it fits, that is misbehaviour: a new attempt could hide a violation in the rest.
 */
export function brokenOff(
  { fault, received }: BrokenReply,
  conversation: Conversation,
  agent: Agent,
): [Fault, AttemptEvent[]] {
  const { turn } = conversation;
  const at = { number: turn.number, latencyMs: turn.latencyMs + received.durationMs };
  const events = eventsWithinLimits(withMeanings(received.acts.slice(0, MAX_STEPS), agent), at);
  if (received.durationMs >= timeoutOf(agent)) events.push(eventOf(TIMED_OUT, at));
  events.push({ type: 'ReplyAbandoned', data: { turn: at.number, latencyMs: at.latencyMs } });
  return [(fault.kind === 'outage' && oversized(received, conversation)) || fault, events];
}

export function eventOf(act: Act, { number: turn, latencyMs }: Pick<Turn, 'number' | 'latencyMs'>): AttemptEvent {
  switch (act.kind) {
    case 'say': {
      const { kind: _, ...message } = act;
      return { type: 'AgentReplied', data: { turn, ...message, latencyMs } };
    }
    case 'route':
      return { type: 'SpecialistChosen', data: { turn, specialist: act.specialist, parallel: act.parallel } };
    case 'handoff':
      return { type: 'HandedOff', data: { turn, handoff: act.handoff, failed: act.failed, parallel: act.parallel } };
    case 'knowledge':
      return { type: 'KnowledgeUsed', data: { turn, source: act.source, text: act.text } };
    case 'tool':
      return { type: 'ToolAnswered', data: { turn, call: act.call, parallel: act.parallel } };
    case 'thought':
      return { type: 'AgentThought', data: { turn, text: act.text } };
    case 'count':
      return { type: 'EndpointCallsCounted', data: { turn, count: act.endpointCalls } };
    case 'gap':
      return { type: 'GapFound', data: { turn, gap: act.gap } };
  }
}

/** The event of an act that came through the tool endpoint. */
export function endpointEventOf(act: Act, turn: Turn): AttemptEvent {
  const { type, data } = eventOf(act, turn);
  // A call that was only reported there is not one of the `endpointCalls`.
  const isMarked = type === 'ToolAnswered' ? data.call.origin !== 'observed' : type === 'EndpointCallsCounted';
  return { type, data: isMarked ? { ...data, viaEndpoint: true } : data } as AttemptEvent;
}

/** A reply's events. The last is always an AgentReplied, which says how the turn goes on. */
export function eventsOf(
  { acts, calls, closes, native, durationMs }: Reply,
  turn: Turn,
  tokens: Tokens,
): AttemptEvent[] {
  const at = { number: turn.number, latencyMs: turn.latencyMs + durationMs };
  const last = acts.at(-1);
  const earlier = last?.kind === 'say' ? acts.slice(0, -1) : acts;
  const isEmpty = !calls?.length && !acts.some(({ kind }) => kind === 'say');
  const { kind: _, ...message } = last?.kind === 'say' ? last : { kind: 'say', text: isEmpty ? '' : undefined };
  const data = {
    turn: at.number,
    ...message,
    latencyMs: at.latencyMs,
    tokens,
    native,
    calls: calls?.length ? calls : undefined,
    closes,
  };
  return [...earlier.map((act) => eventOf(act, at)), { type: 'AgentReplied', data }];
}
