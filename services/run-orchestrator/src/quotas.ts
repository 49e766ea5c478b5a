import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { DocumentStore, EventLog, type Collection } from '@greenroom/backend';
import {
  OPERATOR_TENANT,
  runStream,
  tenantStream,
  type MonthlyUsage,
  type TenantEventType,
  type Usage,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { tokensIn } from '@greenroom/history';
import { Aggregates, KeyedMutex } from '@greenroom/service-kit';
import { limitsOf, Settings } from '@greenroom/settings';
import { TENANT_FOLD, type TenantState } from '@greenroom/tenants';
import { RunStore } from './run-store.ts';
import type { AdvanceContext, Settlement } from './run/advance.ts';
import { add, EMPTY_LEDGER, grants, monthOf, record, reserve, runsToWake, usageIn, type Ledger } from './run/ledger.ts';
import type { RunState } from './run/state.ts';

const LEDGERS: Collection<Ledger> = 'allowance';
const KEY = 'ledger';
const MAX_UNFINISHED_RUNS = 200;
const UNLIMITED = { seats: Number.MAX_SAFE_INTEGER, tokens: Infinity };

const spentMessage = (tokens: number) => `The tenant has spent its budget of ${tokens} tokens for this month.`;
const thisMonth = () => monthOf(new Date());

/**
 * Holds a tenant's runs, together, to its concurrency and its monthly budget. Each run has a window of its own, so a
 * huge one never queues ahead of a small one. The operator's own runs are only counted, as they start and finish.
 */
@Injectable()
export class Quotas {
  private readonly tenants: Aggregates<TenantState, TenantEventType>;
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly store: RunStore,
    private readonly settings: Settings,
  ) {
    this.tenants = new Aggregates(log, TENANT_FOLD, 1000);
  }

  /** Refuses once the tenant's budget is spent. */
  async checkBudget(tenant: string): Promise<Ledger> {
    if (tenant === OPERATOR_TENANT) return EMPTY_LEDGER;
    const [{ tokens }, ledger] = await Promise.all([this.limits(tenant), this.read(tenant)]);
    if (tokensIn(usageIn(ledger, thisMonth()).usage) >= tokens)
      throw new Refusal('monthly_tokens_spent', spentMessage(tokens));
    return ledger;
  }

  /** Refuses to start or reopen a run that the tenant has no room for. */
  async admit(tenant: string): Promise<void> {
    const ledger = await this.checkBudget(tenant);
    if (ledger.claims.length >= MAX_UNFINISHED_RUNS) {
      throw new Refusal('rate_limited', `The tenant has ${MAX_UNFINISHED_RUNS} unfinished runs. Wait, or cancel some.`);
    }
  }

  /** To be asked before a run takes in these settlements. */
  async of(tenant: string, state: RunState, news: Settlement[]): Promise<Pick<AdvanceContext, 'window' | 'stop'>> {
    if (tenant === OPERATOR_TENANT && state.released && !state.finished) return { window: state.run.concurrency };
    const { seats, tokens } = await this.limits(tenant);
    const ledger = await this.change(tenant, state, (before) =>
      reserve(record(before, state, seats, thisMonth()), state.id, seats),
    );
    const uncounted = news.filter(({ attemptId }) => state.open.has(attemptId)).map(({ result }) => result);
    const spent = [usageIn(ledger, thisMonth()), ...uncounted].reduce((sum, { usage }) => sum + tokensIn(usage), 0);
    return {
      window: grants(ledger.claims, seats).get(state.id) ?? 0,
      stop: spent >= tokens ? { reason: 'budget', message: spentMessage(tokens) } : undefined,
    };
  }

  /** To be told after a run has moved on. Gives the runs that now have room to do so too. */
  async afterMove(tenant: string, runId: string, hasFinished: boolean): Promise<string[]> {
    if (tenant === OPERATOR_TENANT && !hasFinished) return [];
    const [{ seats }, state] = await Promise.all([this.limits(tenant), this.store.find(tenant, runId)]);
    const ledger = await this.change(tenant, state, (before) =>
      state
        ? record(before, state, seats, thisMonth())
        : { ...before, claims: before.claims.filter((claim) => claim.runId !== runId) },
    );
    // Nothing of the operator's waits for a seat, and an interrupted local run must not be carried on unasked.
    return tenant === OPERATOR_TENANT ? [] : runsToWake(ledger, seats);
  }

  async charge(tenant: string, usage: Usage): Promise<void> {
    await this.change(tenant, undefined, (ledger) => add(ledger, { month: thisMonth(), runs: 0, attempts: 0, usage }));
  }

  /** The latest month first. */
  async usage(tenant: string): Promise<MonthlyUsage[]> {
    return (await this.read(tenant)).months.toSorted((a, b) => b.month.localeCompare(a.month));
  }

  private async limits(tenant: string): Promise<typeof UNLIMITED> {
    if (tenant === OPERATOR_TENANT) return UNLIMITED;
    const { state } = await this.tenants.load(tenantStream(tenant));
    const { concurrency, monthlyTokens = Infinity } = limitsOf(state.limits, this.settings);
    return { seats: concurrency, tokens: monthlyTokens };
  }

  private async read(tenant: string): Promise<Ledger> {
    return (await this.documents.get(tenant, LEDGERS, KEY))?.value ?? EMPTY_LEDGER;
  }

  private change(tenant: string, state: RunState | undefined, edit: (ledger: Ledger) => Ledger): Promise<Ledger> {
    return this.mutex.run(tenant, async () => {
      const ledger = await this.documents.update(tenant, LEDGERS, KEY, async (stored) => {
        const before = stored ?? EMPTY_LEDGER;
        if (state && (await this.wasClosedElsewhere(tenant, state, before))) return stored;
        const edited = edit(before);
        return isDeepStrictEqual(edited, before) ? stored : edited;
      });
      return ledger ?? EMPTY_LEDGER;
    });
  }

  /** Another orchestrator may have finished the run and closed its claim since this state was read. */
  private async wasClosedElsewhere(tenant: string, state: RunState, { claims }: Ledger): Promise<boolean> {
    if (state.finished || claims.some(({ runId }) => runId === state.id)) return false;
    return (await this.log.last(runStream(tenant, state.id)))?.type === 'RunFinished';
  }
}
