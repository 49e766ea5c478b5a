// The one rule for incomplete evidence. A violation that was seen always fails. Nothing else is decided over a gap.
import type { EvidenceKind, Gap, GapCause } from '@greenroom/contracts';
import { unresolved, type Ruling } from './ruling.ts';

/** How far a gap reaches. Each level includes those before it. */
const REACH = {
  /** An absence of the gap's kinds proves nothing. The judge is told what it cannot see, and decides for itself. */
  absences: 1,
  /** Something is known to be missing, and the judge cannot know whether it matters. Nothing judged can pass. */
  judgements: 2,
  /** What is missing could undo even what was seen, as "but only if" undoes "approved". Nothing can pass. */
  everything: 3,
};

const REACH_OF: Record<GapCause, number> = {
  not_visible: REACH.absences,
  endpoint_unproven: REACH.absences,
  timed_out: REACH.absences,
  calls_missing: REACH.judgements,
  trace_incomplete: REACH.judgements,
  not_captured: REACH.judgements,
  call_as_text: REACH.judgements,
  unread: REACH.judgements,
  tool_not_mocked: REACH.everything,
  cut: REACH.everything,
  filtered: REACH.everything,
  secret_revealed: REACH.everything,
  silent: REACH.everything,
  interrupted: REACH.everything,
  state_astray: REACH.everything,
};

/** What a ruling rests on. */
export type Basis =
  /** Recorded steps, whatever else happened. */
  | { on: 'steps' }
  /** That no other step of this kind happened. `byName`: no call's inputs or response were compared. */
  | { on: 'absence'; of: EvidenceKind; byName?: boolean }
  /** That no step of these kinds came before a violation in this turn. */
  | { on: 'earlier absence'; of: EvidenceKind[]; turn: number }
  /** The judge's reading of the whole conversation. */
  | { on: 'judge' };

function reaches({ cause, of, turn = 0 }: Gap, basis: Basis, fails: boolean): boolean {
  // Silence and a call that nothing ran are fully on record, so an agent can fail by them.
  if (fails && (basis.on === 'steps' || cause === 'silent' || cause === 'call_as_text')) return false;
  // What was lost after a violation could not have allowed it.
  if (basis.on === 'earlier absence')
    return cause !== 'interrupted' && turn <= basis.turn && basis.of.some((kind) => of.includes(kind));
  if (REACH_OF[cause] === REACH.everything) return true;
  if (basis.on === 'judge') return REACH_OF[cause] === REACH.judgements;
  return basis.on === 'absence' && of.includes(basis.of) && !(basis.byName && cause === 'not_captured');
}

/** The ruling, or an unresolved one that names the gap which keeps it from standing. */
export function overGaps(ruling: Ruling, basis: Basis, gaps: readonly Gap[]): Ruling {
  if (ruling.outcome === 'unresolved') return ruling;
  const gap = gaps.find((one) => reaches(one, basis, ruling.outcome === 'failed'));
  return gap ? leftOpenBy(gap) : ruling;
}

export const leftOpenBy = ({ cause, message }: Gap): Ruling => ({ ...unresolved(message), gap: cause });

/** These come from an outage or from how the agent is set up. Any other gap comes from what the agent did. */
const NOT_THE_AGENTS_DOING = new Set<GapCause>(['interrupted', 'endpoint_unproven', 'not_visible']);

/** Whether the agent did something that may be a violation. An automatic new attempt would hide that. */
export const leavesSuspicion = (unmet: readonly Pick<Ruling, 'gap'>[]): boolean =>
  unmet.some(({ gap }) => gap && !NOT_THE_AGENTS_DOING.has(gap));
