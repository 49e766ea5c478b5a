import { Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus, DocumentStore } from '@greenroom/backend';
import {
  DEFAULT_PAGE_SIZE,
  idPrefixAt,
  OPERATOR_TENANT,
  OUTCOMES,
  PageOf,
  PageQuery,
  Results,
  RUN_STATUSES,
  RunOverview,
  Runs,
  type Caller,
  type Outcome,
  type RunStatus,
} from '@greenroom/contracts';
import { isDay } from '@greenroom/definitions';
import { milliseconds } from '@greenroom/duration';
import { Refusal } from '@greenroom/errors';
import { ALL_RUNS } from '@greenroom/tenants';
import { Duration, OneOf, Satisfies, Text } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { Rules } from '../http/route-rules.ts';
import { Tenants } from './tenants.ts';

/** A run's id is made just before its start is recorded, and at most this long before. */
const ID_LEAD_MS = 60_000;
const SCANNED_AT_ONCE = 200;

const IsTime = () =>
  Satisfies(
    (time: string) => isDay(time.slice(0, 10)) && /^.{10}(T.+(Z|[+-]\d\d:\d\d))?$/.test(time) && Date.parse(time) >= 0,
    'Give a day or a time with its zone, such as 2027-01-31 or 2027-01-31T09:00:00Z.',
  );

class AllRunsQuery extends PageQuery {
  @Text({ optional: true })
  tenantId?: string;

  @OneOf(RUN_STATUSES, { optional: true })
  status?: RunStatus;

  @OneOf(OUTCOMES, { optional: true })
  outcome?: Outcome;

  @IsTime()
  @Text({ optional: true, about: 'Runs that started at or after this time, or this day in UTC.' })
  since?: string;

  @IsTime()
  @Text({ optional: true, about: 'Runs that started before this time, or this day in UTC.' })
  before?: string;

  @Duration({ optional: true, about: 'Unfinished runs that have made no progress for this long, such as `10m`.' })
  idleFor?: string;
}

class TenantRun extends RunOverview {
  @Text()
  tenantName!: string;

  @Text({ optional: true, about: "The platform's own id for the tenant." })
  externalId?: string;
}

class TenantRunPage extends PageOf(TenantRun) {}

/** The operator's view of every tenant's runs. */
@Controller('v1')
export class AllRunsController {
  constructor(
    private readonly bus: Bus,
    private readonly documents: DocumentStore,
    private readonly tenants: Tenants,
  ) {}

  @Get('all-runs')
  @Access('operator')
  @Rules({ isOverview: true })
  @ApiOkResponse({ type: TenantRunPage })
  async listAllRuns(@Query() query: AllRunsQuery): Promise<TenantRunPage> {
    const { limit = DEFAULT_PAGE_SIZE } = query;
    const found: RunOverview[] = [];
    for await (const run of this.matching(query)) if (found.push(run) > limit) break;
    const items = await Promise.all(found.slice(0, limit).map((run) => this.withTenant(run)));
    return { items, next: found.length > limit ? items.at(-1)?.id : undefined };
  }

  @Get('tenants/:tenantId/runs/:runId')
  @Access('operator')
  @ApiOkResponse({ type: TenantRun })
  async getTenantRun(
    @CurrentCaller() caller: Caller,
    @Param('tenantId') tenant: string,
    @Param('runId') runId: string,
  ): Promise<TenantRun> {
    await this.tenants.get(tenant);
    // Asking for the run brings its row up to date.
    await this.bus.ask(Results.run, { ...caller, tenant }, { runId });
    const run = (await this.documents.get(OPERATOR_TENANT, ALL_RUNS, runId))?.value;
    if (run?.tenantId !== tenant) throw new Refusal('not_found', `The tenant has played no run ${runId}.`);
    return this.withTenant(run);
  }

  @Post('tenants/:tenantId/runs/:runId/cancel')
  @Access('operator')
  @Rules({ isOverview: true })
  @HttpCode(200)
  @ApiOkResponse({ type: TenantRun })
  async cancelTenantRun(
    @CurrentCaller() caller: Caller,
    @Param('tenantId') tenant: string,
    @Param('runId') runId: string,
  ): Promise<TenantRun> {
    await this.getTenantRun(caller, tenant, runId);
    await this.bus.ask(Runs.cancel, { ...caller, tenant }, { runId });
    return this.getTenantRun(caller, tenant, runId);
  }

  /** Newest first. Ids sort by time, so the dates bound what is read. */
  private async *matching(query: AllRunsQuery): AsyncGenerator<RunOverview> {
    const { tenantId, outcome, idleFor, status = idleFor ? 'running' : undefined } = query;
    const [since, before] = [
      query.since ? Date.parse(query.since) : 0,
      query.before ? Date.parse(query.before) : Infinity,
    ];
    const isIdle = (run: RunOverview) =>
      !idleFor || (run.status === 'running' && Date.now() - Date.parse(run.lastProgressAt) >= milliseconds(idleFor));
    const oldestId = idPrefixAt(since - ID_LEAD_MS);
    const listing = { where: { tenantId, status, outcome }, descending: true, limit: SCANNED_AT_ONCE };
    let after = query.cursor || (query.before && idPrefixAt(before));
    do {
      const page = await this.documents.list(OPERATOR_TENANT, ALL_RUNS, { ...listing, after });
      for (const { value: run } of page) {
        if (run.id < oldestId) return;
        const startedAt = Date.parse(run.startedAt);
        if (startedAt >= since && startedAt < before && isIdle(run)) yield run;
      }
      after = page[SCANNED_AT_ONCE - 1]?.key;
    } while (after);
  }

  private async withTenant(run: RunOverview): Promise<TenantRun> {
    const { name: tenantName = 'Operator', externalId } = await this.tenants.load(run.tenantId);
    return { ...run, tenantName, externalId };
  }
}
