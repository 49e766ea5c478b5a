import { Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus, EventLog } from '@greenroom/backend';
import {
  DEFAULT_PAGE_SIZE,
  Operations,
  PageOf,
  PageQuery,
  RunErasure,
  Tombstone,
  TOMBSTONES,
  type Caller,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import type { Erasure } from '@greenroom/service-kit';
import { Access, CurrentCaller, CurrentPrincipal } from '../access/access.ts';
import type { Principal } from '../access/principal.ts';

class TombstonePage extends PageOf(Tombstone) {}

@Controller('v1')
export class ErasureController {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
  ) {}

  @Delete('runs/:runId')
  @Access('admin')
  @ApiOkResponse({ type: RunErasure })
  async eraseRun(@CurrentCaller() caller: Caller, @Param('runId') runId: string): Promise<RunErasure> {
    const erasure = await this.bus.ask(Operations.eraseRun, caller, { runId });
    for (const tombstone of [erasure, ...(erasure.forks ?? [])]) {
      this.log.erased.add(tombstone);
      await this.bus.ask(Operations.forgetRun, caller, tombstone);
    }
    return erasure;
  }

  /** An admin erases its own tenant, and the operator any other. */
  @Delete('tenants/:tenantId')
  @Access('admin')
  @ApiOkResponse({ type: Tombstone })
  async eraseTenant(
    @CurrentCaller() caller: Caller,
    @CurrentPrincipal() { role }: Principal,
    @Param('tenantId') tenant: string,
  ): Promise<Tombstone> {
    if (role !== 'operator' && tenant !== caller.tenant) throw new Refusal('not_found', 'There is no such tenant.');
    const tombstone = await this.bus.ask(Operations.eraseTenant, caller, { tenant });
    this.log.erased.add(tombstone);
    return tombstone;
  }

  @Get('tombstones')
  @Access('operator')
  @ApiOkResponse({ type: TombstonePage })
  async listTombstones(@Query() { cursor = '0', limit = DEFAULT_PAGE_SIZE }: PageQuery): Promise<TombstonePage> {
    if (!/^\d{1,9}$/.test(cursor)) throw new Refusal('invalid', "Give a page's `next` as the cursor.");
    const after = Number(cursor);
    const events = await this.log.read<Erasure>(TOMBSTONES, { after, limit: limit + 1 });
    return {
      items: events.slice(0, limit).map(({ data, actor, time }) => ({ ...data, erasedBy: actor, erasedAt: time })),
      next: events.length > limit ? String(after + limit) : undefined,
    };
  }
}
