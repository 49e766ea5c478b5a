import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { auditLog, readHistory } from '@greenroom/audit';
import { Bus, DocumentStore, EventLog } from '@greenroom/backend';
import {
  AgentCatalog,
  AuditReport,
  Checkpoint,
  HistoryEntry,
  HistoryQuery,
  PageOf,
  Suites,
  tenantStream,
  type Caller,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Secrets } from '@greenroom/secrets';
import { Nested } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';

class AuditOptions {
  @Nested(() => Checkpoint, { optional: true, about: 'That of an earlier audit, which the log must still agree with.' })
  checkpoint?: Checkpoint;
}

class HistoryPage extends PageOf(HistoryEntry) {}

@Controller('v1')
export class AuditController {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly secrets: Secrets,
  ) {}

  @Post('audits')
  @Access('operator')
  @HttpCode(200)
  @ApiOkResponse({ type: AuditReport })
  audit(@CurrentCaller() caller: Caller, @Body() { checkpoint }: AuditOptions): Promise<AuditReport> {
    return auditLog({ log: this.log, documents: this.documents }, this.secrets, caller, checkpoint);
  }

  @Get('history')
  @Access('admin')
  @ApiOkResponse({ type: HistoryPage })
  async listHistory(@CurrentCaller() caller: Caller, @Query() query: HistoryQuery): Promise<HistoryPage> {
    const page = await readHistory(this.log, caller.tenant, query);
    const bySubject = Map.groupBy(page.items, ({ kind, subject }) => `${kind}/${subject}`);
    for (const entries of bySubject.values()) {
      const name = await this.nameOf(caller, entries[0]!);
      if (name) for (const entry of entries) entry.name = name;
    }
    return page;
  }

  @Get('tenants/:tenantId/history')
  @Access('operator')
  @ApiOkResponse({ type: HistoryPage })
  async listTenantHistory(
    @CurrentCaller() caller: Caller,
    @Param('tenantId') tenant: string,
    @Query() query: HistoryQuery,
  ): Promise<HistoryPage> {
    if (tenant !== caller.tenant && !(await this.log.last(tenantStream(tenant))))
      throw new Refusal('not_found', 'There is no such tenant.');
    return this.listHistory({ ...caller, tenant }, query);
  }

  /** What has been erased has no name. */
  private async nameOf(caller: Caller, { kind, subject }: HistoryEntry): Promise<string | undefined> {
    try {
      if (kind === 'suite') return (await this.bus.ask(Suites.get, caller, { suiteId: subject })).name;
      if (kind === 'agent') return (await this.bus.ask(AgentCatalog.version, caller, { agentId: subject })).agent.name;
    } catch (error) {
      if (!(error instanceof Refusal && error.kind === 'not_found')) throw error;
    }
    return undefined;
  }
}
