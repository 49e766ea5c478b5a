import { EMPTY, headOf } from '@greenroom/backend';
import {
  addUsage,
  costPaidBy,
  ROLES,
  roundedCost,
  type BillLine,
  type EventData,
  type Head,
  type MonthlyUsage,
  type StoredEvent,
  type Tokens,
  type Usage,
} from '@greenroom/contracts';
import { linesOf, subtractTokens, sumLines, type Charge } from '../billing/charges.ts';
import { placesTaken, type RunState } from '../run/state.ts';

export type UsageRecord = EventData['UsageRecorded'];

/** An unfinished run's claim on its tenant's concurrency. An attempt in flight takes one slot. */
export interface Claim {
  runId: string;
  /** The version of the run's stream that this reflects. */
  runVersion: number;
  wants: number;
  holds: number;
  /** The run has nothing in flight, so no event of its own will advance it. */
  isIdle: boolean;
  /** The run's totals at that version. */
  counted: Pick<MonthlyUsage, 'attempts' | 'usage'>;
  /** What it has used since it started or was reopened. This becomes one event when it finishes. */
  unrecorded: MonthlyUsage[];
  /** The tokens of each of the run's uses at that version. */
  billed?: Tokens[];
  /** The tokens of `unrecorded`, as lines of the bill. */
  lines?: BillLine[];
}

/**
 * A tenant's slots and usage. Each amount is in exactly one of `claims`, `outbox` and `months`, and moves from one to
 * the next in a single write, so it is counted once.
 */
export interface Ledger {
  claims: Claim[];
  /** Usage that is to be appended to the usage stream. */
  outbox: UsageRecord[];
  /** The sum of the usage stream up to `head`. */
  months: MonthlyUsage[];
  head: Head;
}

export const EMPTY_LEDGER: Ledger = { claims: [], outbox: [], months: [], head: EMPTY };

export const monthOf = (day: string): string => day.slice(0, 7);

/** The part of a month's usage that says what the lines cost the operator. */
export function operatorCostOf(lines: BillLine[]): Pick<MonthlyUsage, 'operatorCost'> {
  const operatorCost = costPaidBy('operator', lines);
  return operatorCost ? { operatorCost } : {};
}

/** One entry for each month, the latest first. */
function sumByMonth(amounts: MonthlyUsage[]): MonthlyUsage[] {
  const sums = new Map<string, MonthlyUsage>();
  for (const { month, runs, attempts, usage, operatorCost = 0 } of amounts) {
    const sum = sums.get(month) ?? { month, runs: 0, attempts: 0, usage: {} };
    const cost = roundedCost((sum.operatorCost ?? 0) + operatorCost);
    sums.set(month, {
      month,
      runs: sum.runs + runs,
      attempts: sum.attempts + attempts,
      usage: addUsage(sum.usage, usage),
      ...(cost > 0 && { operatorCost: cost }),
    });
  }
  return [...sums.values()].sort((a, b) => b.month.localeCompare(a.month));
}

/** All of the tenant's usage, that of unfinished runs included. */
export const usageOf = ({ claims, outbox, months }: Ledger): MonthlyUsage[] =>
  sumByMonth([...months, ...outbox.flatMap((record) => record.months), ...claims.flatMap((claim) => claim.unrecorded)]);

export function evolveLedger(ledger: Ledger, event: StoredEvent<'UsageRecorded'>): Ledger {
  const { source, runId, runVersion, months } = event.data;
  const isAppended = (record: UsageRecord) =>
    record.source === source && record.runId === runId && record.runVersion === runVersion;
  return {
    claims: ledger.claims,
    outbox: ledger.outbox.filter((record) => !isAppended(record)),
    months: sumByMonth([...ledger.months, ...months]),
    head: headOf(event),
  };
}

/** The slots that each run may fill now: its fair share, as far as the others have left room. */
export function grants(claims: readonly Claim[], slots: number): Map<string, number> {
  const held = claims.reduce((sum, { holds }) => sum + holds, 0);
  let unshared = slots;
  // Runs that want few go first, so that what they leave of their share is divided among the rest.
  const smallestFirst = claims.toSorted((a, b) => a.wants - b.wants);
  return new Map(
    smallestFirst.map(({ runId, wants, holds }, place) => {
      const share = Math.min(wants, Math.ceil(unshared / (claims.length - place)));
      unshared -= share;
      return [runId, Math.max(0, Math.min(share, slots - held + holds))];
    }),
  );
}

export const claimOf = ({ claims }: Ledger, runId: string): Claim | undefined =>
  claims.find((claim) => claim.runId === runId);

/** Counts what the run has used since its claim was last updated, and frees the slots that it should not keep. */
export function updateClaim(
  ledger: Ledger,
  state: RunState,
  slots: number,
  day: string,
  charges: Charge[] = [],
): Ledger {
  const known = claimOf(ledger, state.id);
  // Another orchestrator may have seen a later state of the run than this one.
  if (known ? known.runVersion > state.version : state.finished) return ledger;

  const counted = { attempts: state.attempts, usage: state.spend.usage };
  const before = known?.counted ?? counted;
  const billed = charges.map(({ tokens }) => tokens);
  const lines = linesOf(charges, day, known?.billed ?? billed);
  const added = {
    month: monthOf(day),
    ...operatorCostOf(lines),
    runs: Number(!known && state.work.kind === 'first'),
    attempts: counted.attempts - before.attempts,
    usage: subtract(counted.usage, before.usage),
  };
  const claim: Claim = {
    runId: state.id,
    runVersion: state.version,
    wants: Math.min(state.run.concurrency, state.run.total),
    holds: known?.holds ?? 0,
    isIdle: !state.open.size,
    counted,
    unrecorded: sumByMonth([...(known?.unrecorded ?? []), added]),
    billed,
    lines: sumLines([...(known?.lines ?? []), ...lines]),
  };
  const claims = known ? ledger.claims.map((other) => (other === known ? claim : other)) : [...ledger.claims, claim];
  if (state.finished) return closeClaim({ ...ledger, claims }, state.id);
  claim.holds = Math.max(placesTaken(state), Math.min(claim.holds, grants(claims, slots).get(state.id) ?? 0));
  return { ...ledger, claims };
}

/** Frees all of a run's slots, and queues its usage for the log. */
export function closeClaim(ledger: Ledger, runId: string): Ledger {
  const claim = claimOf(ledger, runId);
  if (!claim) return ledger;
  const { runVersion, unrecorded: months, lines } = claim;
  const record: UsageRecord = { source: 'run', runId, runVersion, months, lines };
  return { ...ledger, claims: ledger.claims.filter((other) => other !== claim), outbox: [...ledger.outbox, record] };
}

/** Gives the run the slots that it is granted. */
export function reserve(ledger: Ledger, runId: string, slots: number): Ledger {
  const granted = grants(ledger.claims, slots).get(runId) ?? 0;
  const raise = (claim: Claim) => (claim.runId === runId ? { ...claim, holds: Math.max(claim.holds, granted) } : claim);
  return { ...ledger, claims: ledger.claims.map(raise) };
}

/** The runs that could start more attempts than they know of. */
export function runsToWake({ claims }: Ledger, slots: number): string[] {
  const granted = grants(claims, slots);
  return claims
    .filter(({ runId, holds, isIdle }) => (granted.get(runId) ?? 0) > (isIdle ? 0 : holds))
    .map(({ runId }) => runId);
}

const subtract = (now: Usage, earlier: Usage): Usage =>
  Object.fromEntries(ROLES.flatMap((role) => (now[role] ? [[role, subtractTokens(now[role], earlier[role])]] : [])));
