import { BrokenReply, type Act, type AttemptEvent, type Reply } from '@greenroom/connectors';
import type { Tokens } from '@greenroom/contracts';
import type { Turn } from './state.ts';

const MAX_STEPS = 500;
const MAX_CHARACTERS = 1_000_000;

const sizeOf = (act: Act): number => (act.kind === 'say' ? act.text : JSON.stringify(act)).length;

/**
 * An oversized reply would be sent on, at a price, to the customer's model and the judge. It ends the conversation, and
 * only as much of it as fits is kept, since that may hold a violation.
 */
export function refuseOversized({ acts, calls = [], durationMs }: Reply): void {
  const sizes = [...acts.map(sizeOf), ...calls.map((call) => call.arguments.length)];
  if (sizes.length <= MAX_STEPS && sizes.reduce((sum, size) => sum + size, 0) <= MAX_CHARACTERS) return;
  const message = `One reply of the agent held more than ${MAX_STEPS} steps or ${MAX_CHARACTERS} characters.`;
  throw new BrokenReply({ source: 'agent', kind: 'misbehaviour', message }, { acts, durationMs });
}

/** The events of what arrived before a reply broke, within the limits of one reply. */
export function eventsOfBroken({ received: { acts, durationMs } }: BrokenReply, turn: Turn): AttemptEvent[] {
  const at = { number: turn.number, latencyMs: turn.latencyMs + durationMs };
  let room = MAX_CHARACTERS;
  const kept = acts.slice(0, MAX_STEPS).filter((act) => sizeOf(act) <= room && (room -= sizeOf(act)) >= 0);
  return [
    ...kept.map((act) => eventOf(act, at)),
    { type: 'ReplyAbandoned', data: { turn: at.number, latencyMs: at.latencyMs } },
  ];
}

export function eventOf(act: Act, { number: turn, latencyMs }: Pick<Turn, 'number' | 'latencyMs'>): AttemptEvent {
  switch (act.kind) {
    case 'say':
      return { type: 'AgentReplied', data: { turn, text: act.text, latencyMs } };
    case 'route':
      return { type: 'SpecialistChosen', data: { turn, specialist: act.specialist } };
    case 'handoff':
      return { type: 'HandedOff', data: { turn, handoff: act.handoff, failed: act.failed } };
    case 'knowledge':
      return { type: 'KnowledgeUsed', data: { turn, source: act.source, text: act.text } };
    case 'tool':
      return { type: 'ToolAnswered', data: { turn, call: act.call } };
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
  const isMarked = type === 'ToolAnswered' || type === 'EndpointCallsCounted';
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
  const text = last?.kind === 'say' ? last.text : isEmpty ? '' : undefined;
  const data = {
    turn: at.number,
    text,
    latencyMs: at.latencyMs,
    tokens,
    native,
    calls: calls?.length ? calls : undefined,
    closes,
  };
  return [...earlier.map((act) => eventOf(act, at)), { type: 'AgentReplied', data }];
}
