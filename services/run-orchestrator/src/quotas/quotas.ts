import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import {
  OPERATOR_TENANT,
  runStream,
  tenantStream,
  type Caller,
  type RunStop,
  type TenantEventType,
  type Usage,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { tokensIn } from '@greenroom/history';
import { Aggregates } from '@greenroom/service-kit';
import { limitsOf, Settings } from '@greenroom/settings';
import { SUSPENDED, TENANT_FOLD, type TenantState } from '@greenroom/tenants';
import { RunStore } from '../run-store.ts';
import type { AdvanceContext, Settlement } from '../run/advance.ts';
import { stopWith } from '../run/commands.ts';
import type { RunState } from '../run/state.ts';
import { LedgerStore } from './ledger-store.ts';
import {
  claimOf,
  closeClaim,
  EMPTY_LEDGER,
  grants,
  monthOf,
  reserve,
  runsToWake,
  updateClaim,
  usageOf,
  type Ledger,
} from './ledger.ts';

const MAX_UNFINISHED_RUNS = 200;
const UNLIMITED = { slots: Number.MAX_SAFE_INTEGER, tokens: Infinity, suspended: false };
const SUSPENSION: RunStop = { reason: 'cancelled', message: 'The tenant was suspended.' };

const spentMessage = (tokens: number) => `The tenant has spent its budget of ${tokens} tokens for this month.`;
const thisMonth = () => monthOf(new Date());
const tokensThisMonth = (ledger: Ledger) =>
  tokensIn(usageOf(ledger).find(({ month }) => month === thisMonth())?.usage ?? {});

/**
 * Limits a tenant's runs, together, to its concurrency and its monthly budget. Each run gets a share of the slots, so a
 * huge one never queues ahead of a small one. The operator's runs have no limits, and are counted only as they start
 * and finish.
 */
@Injectable()
export class Quotas {
  private readonly tenants: Aggregates<TenantState, TenantEventType>;

  constructor(
    private readonly log: EventLog,
    private readonly ledgers: LedgerStore,
    private readonly store: RunStore,
    private readonly settings: Settings,
  ) {
    this.tenants = new Aggregates(log, TENANT_FOLD, 1000);
  }

  /** Refuses once the tenant's budget is spent, and while it is suspended. */
  async checkBudget(tenant: string): Promise<Ledger> {
    if (tenant === OPERATOR_TENANT) return EMPTY_LEDGER;
    const [{ tokens, suspended }, ledger] = await Promise.all([this.limits(tenant), this.ledgers.read(tenant)]);
    if (suspended) throw new Refusal('tenant_suspended', SUSPENDED);
    if (tokensThisMonth(ledger) >= tokens) throw new Refusal('monthly_tokens_spent', spentMessage(tokens));
    return ledger;
  }

  /** Refuses to start or reopen a run that the tenant has no room for. */
  async admit(tenant: string): Promise<void> {
    const ledger = await this.checkBudget(tenant);
    if (ledger.claims.length >= MAX_UNFINISHED_RUNS) {
      throw new Refusal('rate_limited', `The tenant has ${MAX_UNFINISHED_RUNS} unfinished runs. Wait, or cancel some.`);
    }
  }

  /** Takes the run's share of the slots, and says if the budget is spent. Call it before the settlements are applied. */
  async reserve(
    tenant: string,
    state: RunState,
    settlements: Settlement[],
  ): Promise<Pick<AdvanceContext, 'window' | 'stop' | 'hasMonthlyBudget'>> {
    if (tenant === OPERATOR_TENANT && state.released && !state.finished) return { window: state.run.concurrency };
    const { slots, tokens, suspended } = await this.limits(tenant);
    const ledger = await this.ledgers.change(tenant, async (before) =>
      reserve(await this.updated(tenant, before, state, slots), state.id, slots),
    );
    const uncounted = settlements.filter(({ attemptId }) => state.open.has(attemptId));
    const spent = uncounted.reduce((sum, { result }) => sum + tokensIn(result.usage), tokensThisMonth(ledger));
    const overBudget: RunStop | undefined =
      spent >= tokens ? { reason: 'budget', message: spentMessage(tokens) } : undefined;
    return {
      window: grants(ledger.claims, slots).get(state.id) ?? 0,
      hasMonthlyBudget: tokens < Infinity,
      stop: suspended ? SUSPENSION : overBudget,
    };
  }

  /** Counts what the run has used and frees its spare slots. Gives the runs that now have room to start attempts. */
  async release(tenant: string, runId: string, isFinished: boolean): Promise<string[]> {
    if (tenant === OPERATOR_TENANT && !isFinished) return [];
    const [{ slots }, state] = await Promise.all([this.limits(tenant), this.store.find(tenant, runId)]);
    const ledger = await this.ledgers.change(tenant, (before) =>
      state ? this.updated(tenant, before, state, slots) : closeClaim(before, runId),
    );
    // The operator's runs never wait for a slot, and an interrupted local run must not be resumed unasked.
    return tenant === OPERATOR_TENANT ? [] : runsToWake(ledger, slots);
  }

  /** Stops a suspended tenant's runs. One that has no claim yet is stopped as it takes one, by `reserve`. */
  async stopIfSuspended(caller: Caller): Promise<void> {
    if (!(await this.limits(caller.tenant)).suspended) return;
    for (const { runId } of (await this.ledgers.read(caller.tenant)).claims) {
      if (await this.store.find(caller.tenant, runId))
        await this.store.execute(caller, runId, (state) => stopWith(state, SUSPENSION));
    }
  }

  charge(caller: Caller, usage: Usage): Promise<void> {
    return this.ledgers.record(caller, { month: thisMonth(), runs: 0, attempts: 0, usage });
  }

  private async limits(tenant: string): Promise<typeof UNLIMITED> {
    if (tenant === OPERATOR_TENANT) return UNLIMITED;
    const { state } = await this.tenants.load(tenantStream(tenant));
    const { concurrency, monthlyTokens = Infinity } = limitsOf(state.limits, this.settings);
    return { slots: concurrency, tokens: monthlyTokens, suspended: Boolean(state.suspended) };
  }

  private async updated(tenant: string, ledger: Ledger, state: RunState, slots: number): Promise<Ledger> {
    // Another orchestrator may have finished the run and closed its claim since this state was read. So only the
    // run's latest state may open a claim. Whoever appended a later event comes here too.
    const opensClaim = !state.finished && !claimOf(ledger, state.id);
    if (opensClaim && (await this.log.last(runStream(tenant, state.id)))?.version !== state.version) return ledger;
    return updateClaim(ledger, state, slots, thisMonth());
  }
}
