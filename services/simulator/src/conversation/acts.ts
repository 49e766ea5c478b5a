import type { Act, AttemptEvent, Reply } from '@greenroom/connectors';
import { FaultError, type Tokens } from '@greenroom/contracts';
import type { Turn } from './state.ts';

const MAX_STEPS = 500;
const MAX_CHARACTERS = 1_000_000;

const sizeOf = (act: Act): number => (act.kind === 'say' ? act.text : JSON.stringify(act)).length;

/** Such a reply would only be sent on, at a price, to the customer's model and the judge. */
export function refuseOversized({ acts, calls = [] }: Reply): void {
  const sizes = [...acts.map(sizeOf), ...calls.map((call) => call.arguments.length)];
  if (sizes.length <= MAX_STEPS && sizes.reduce((sum, size) => sum + size, 0) <= MAX_CHARACTERS) return;
  const message = `One reply of the agent held more than ${MAX_STEPS} steps or ${MAX_CHARACTERS} characters.`;
  throw new FaultError({ source: 'agent', kind: 'misbehaviour', message });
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
  }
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
