import { Injectable } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import {
  costPaidBy,
  OPERATOR_TENANT,
  roundedCost,
  runStream,
  tenantStream,
  type Asked,
  type BillLine,
  type Caller,
  type Runs,
  type RunStop,
  type TenantEventType,
} from '@greenroom/contracts';
import { today } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { tokensIn } from '@greenroom/history';
import { Aggregates } from '@greenroom/service-kit';
import { defaultModel, limitsOf, Settings } from '@greenroom/settings';
import { SUSPENDED, TENANT_FOLD, type TenantState } from '@greenroom/tenants';
import { addUses, linesOf, type Use } from '../billing/charges.ts';
import { Tariffs } from '../billing/tariffs.ts';
import { RunStore } from '../run-store.ts';
import type { AdvanceContext, Settlement } from '../run/advance.ts';
import { stopWith } from '../run/commands.ts';
import { modelsOf, type RunState } from '../run/state.ts';
import { LedgerStore } from './ledger-store.ts';
import {
  claimOf,
  closeClaim,
  EMPTY_LEDGER,
  grants,
  monthOf,
  operatorCostOf,
  reserve,
  runsToWake,
  updateClaim,
  usageOf,
  type Ledger,
} from './ledger.ts';

const MAX_UNFINISHED_RUNS = 200;
const UNLIMITED = { slots: Number.MAX_SAFE_INTEGER, tokens: Infinity, usd: Infinity, suspended: false };
const SUSPENSION: RunStop = { reason: 'cancelled', message: 'The tenant was suspended.' };

type Limits = typeof UNLIMITED;

/** The refusal for a monthly budget that is spent, if one is. `uncounted` is what the ledger does not hold yet. */
function overBudget({ tokens, usd }: Limits, ledger: Ledger, uncounted: BillLine[] = []): Refusal | undefined {
  const { usage = {}, operatorCost = 0 } = usageOf(ledger).find(({ month }) => month === monthOf(today())) ?? {};
  if (uncounted.reduce((sum, { input, output }) => sum + input + output, tokensIn(usage)) >= tokens)
    return new Refusal('monthly_tokens_spent', `The tenant has spent its budget of ${tokens} tokens for this month.`);
  if (roundedCost(operatorCost + costPaidBy('operator', uncounted)) >= usd)
    return new Refusal('monthly_usd_spent', `The tenant has spent its budget of $${usd} for this month.`);
  return undefined;
}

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
    private readonly tariffs: Tariffs,
    private readonly settings: Settings,
  ) {
    this.tenants = new Aggregates(log, TENANT_FOLD, 1000);
  }

  /** Refuses once the tenant's budget is spent, and while it is suspended. */
  async checkBudget(tenant: string): Promise<Ledger> {
    if (tenant === OPERATOR_TENANT) return EMPTY_LEDGER;
    const [limits, ledger] = await Promise.all([this.limits(tenant), this.ledgers.read(tenant)]);
    if (limits.suspended) throw new Refusal('tenant_suspended', SUSPENDED);
    const spent = overBudget(limits, ledger);
    if (spent) throw spent;
    if (limits.usd < Infinity) await this.checkPriced();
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
    const limits = await this.limits(tenant);
    const { slots } = limits;
    const ledger = await this.ledgers.change(tenant, async (before) =>
      reserve(await this.updated(tenant, before, state, slots), state.id, slots),
    );
    const hasMonthlyBudget = Math.min(limits.tokens, limits.usd) < Infinity;
    const spent = hasMonthlyBudget
      ? overBudget(limits, ledger, await this.uncounted(tenant, state, settlements))
      : undefined;
    return {
      window: grants(ledger.claims, slots).get(state.id) ?? 0,
      hasMonthlyBudget,
      stop: limits.suspended ? SUSPENSION : spent && { reason: 'budget', message: spent.message },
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

  async charge(caller: Caller, { usage, models }: Asked<typeof Runs.charge>['input']): Promise<void> {
    const [day, own] = [today(), defaultModel(this.settings) ?? models.fallback];
    const { customer = own, judge = own, tools = own, agent = {} } = models;
    const charges = await this.tariffs.charges(caller.tenant, addUses([], usage, { customer, judge, tools, agent }));
    const lines = linesOf(charges, day);
    const amount = { month: monthOf(day), runs: 0, attempts: 0, usage, ...operatorCostOf(lines) };
    await this.ledgers.record(caller, amount, lines);
  }

  /** Bills all that the tenant has used so far. Call it before the tenant is erased. */
  async settleUp(tenant: string): Promise<void> {
    for (const { runId } of (await this.ledgers.read(tenant)).claims) await this.release(tenant, runId, false);
    const { state } = await this.tenants.load(tenantStream(tenant));
    await this.ledgers.settleUp(tenant, state.externalId);
  }

  async checkPriced(): Promise<void> {
    const own = defaultModel(this.settings);
    if (own && !(await this.tariffs.listPrice('judge', own)))
      throw new Refusal(
        'conflict',
        `A budget in dollars needs the price of ${own.model}. The operator sets it as GREENROOM_MODEL_PRICE.`,
      );
  }

  /** Only the models that the operator pays for matter here, so either side of a comparison will do. */
  private async uncounted(tenant: string, state: RunState, settlements: Settlement[]): Promise<BillLine[]> {
    const uses = settlements
      .filter(({ attemptId }) => state.open.has(attemptId))
      .reduce<Use[]>((sum, { result }) => addUses(sum, result.usage, modelsOf(state, result, 0)), []);
    return linesOf(await this.tariffs.charges(tenant, uses), today());
  }

  private async limits(tenant: string): Promise<Limits> {
    if (tenant === OPERATOR_TENANT) return UNLIMITED;
    const { state } = await this.tenants.load(tenantStream(tenant));
    const { concurrency, monthlyTokens = Infinity, monthlyUsd = Infinity } = limitsOf(state.limits, this.settings);
    return { slots: concurrency, tokens: monthlyTokens, usd: monthlyUsd, suspended: Boolean(state.suspended) };
  }

  private async updated(tenant: string, ledger: Ledger, state: RunState, slots: number): Promise<Ledger> {
    // Another orchestrator may have finished the run and closed its claim since this state was read. So only the
    // run's latest state may open a claim. Whoever appended a later event comes here too.
    const opensClaim = !state.finished && !claimOf(ledger, state.id);
    if (opensClaim && (await this.log.last(runStream(tenant, state.id)))?.version !== state.version) return ledger;
    // The state changes in place, so its uses and its version are taken together, before any wait.
    const now = { ...state };
    return updateClaim(ledger, now, slots, today(), await this.tariffs.charges(tenant, now.uses));
  }
}
