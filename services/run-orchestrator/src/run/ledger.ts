import { addUsage, ROLES, type MonthlyUsage, type Tokens, type Usage } from '@greenroom/contracts';
import type { RunState } from './state.ts';

/** An unfinished run's claim on its tenant's seats. An attempt in flight takes one seat. */
export interface Claim {
  runId: string;
  wants: number;
  holds: number;
  /** It has nothing in flight, so no event of its own will move it on. */
  isIdle: boolean;
  /** How much of the run is already in the months' figures. */
  counted: Pick<MonthlyUsage, 'attempts' | 'usage'>;
}

/** A tenant's seats and usage. They change together, so that nothing is counted twice. */
export interface Ledger {
  claims: Claim[];
  months: MonthlyUsage[];
}

export const EMPTY_LEDGER: Ledger = { claims: [], months: [] };

export const monthOf = (time: Date): string => time.toISOString().slice(0, 7);

export const usageIn = ({ months }: Ledger, month: string): MonthlyUsage =>
  months.find((figures) => figures.month === month) ?? { month, runs: 0, attempts: 0, usage: {} };

export function add(ledger: Ledger, { month, runs, attempts, usage }: MonthlyUsage): Ledger {
  const earlier = usageIn(ledger, month);
  const sum = {
    month,
    runs: earlier.runs + runs,
    attempts: earlier.attempts + attempts,
    usage: addUsage(earlier.usage, usage),
  };
  return { ...ledger, months: [...ledger.months.filter((other) => other !== earlier), sum] };
}

/** The seats that each run may fill now: its fair share, as far as the others have left room. */
export function grants(claims: readonly Claim[], seats: number): Map<string, number> {
  const held = claims.reduce((sum, { holds }) => sum + holds, 0);
  let unshared = seats;
  // The modest go first, so that what they leave is shared among the rest.
  const modestFirst = claims.toSorted((a, b) => a.wants - b.wants);
  return new Map(
    modestFirst.map(({ runId, wants, holds }, place) => {
      const share = Math.min(wants, Math.ceil(unshared / (claims.length - place)));
      unshared -= share;
      return [runId, Math.max(0, Math.min(share, seats - held + holds))];
    }),
  );
}

/** Counts what the run has used since it was last recorded, and gives back the seats that it should not keep. */
export function record(ledger: Ledger, state: RunState, seats: number, month: string): Ledger {
  const known = ledger.claims.find(({ runId }) => runId === state.id);
  if (!known && state.finished) return ledger;
  const used = { attempts: state.attempts, usage: state.spend.usage };
  const before = known?.counted ?? used;
  // Another orchestrator may have recorded a later state than this one.
  const counted = {
    attempts: Math.max(before.attempts, used.attempts),
    usage: combine(before.usage, used.usage, Math.max),
  };
  const { months } = add(ledger, {
    month,
    runs: Number(!known && state.work.kind === 'first'),
    attempts: counted.attempts - before.attempts,
    usage: combine(counted.usage, before.usage, (now, earlier) => now - earlier),
  });
  if (state.finished) return { claims: ledger.claims.filter((other) => other !== known), months };

  const wants = Math.min(state.run.concurrency, state.run.total);
  const claim = { runId: state.id, wants, holds: known?.holds ?? 0, isIdle: !state.open.size, counted };
  const claims = known ? ledger.claims.map((other) => (other === known ? claim : other)) : [...ledger.claims, claim];
  claim.holds = Math.max(state.open.size, Math.min(claim.holds, grants(claims, seats).get(state.id) ?? 0));
  return { claims, months };
}

/** Gives the run the seats that it is granted. */
export function reserve({ claims, months }: Ledger, runId: string, seats: number): Ledger {
  const granted = grants(claims, seats).get(runId) ?? 0;
  const raise = (claim: Claim) => (claim.runId === runId ? { ...claim, holds: Math.max(claim.holds, granted) } : claim);
  return { claims: claims.map(raise), months };
}

/** The runs that could start more attempts than they know of. */
export function runsToWake({ claims }: Ledger, seats: number): string[] {
  const granted = grants(claims, seats);
  return claims
    .filter(({ runId, holds, isIdle }) => (granted.get(runId) ?? 0) > (isIdle ? 0 : holds))
    .map(({ runId }) => runId);
}

function combine(a: Usage, b: Usage, figure: (a: number, b: number) => number): Usage {
  return Object.fromEntries(
    ROLES.filter((role) => a[role] ?? b[role]).map((role) => {
      const of = (kind: keyof Tokens) => figure(a[role]?.[kind] ?? 0, b[role]?.[kind] ?? 0);
      return [role, { calls: of('calls'), input: of('input'), output: of('output') }];
    }),
  );
}
