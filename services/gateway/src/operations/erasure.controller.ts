import { Controller, Delete, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { tombstoneOf, type SignedType } from '@greenroom/audit';
import { Bus, EventLog } from '@greenroom/backend';
import {
  ContentErasure,
  DEFAULT_PAGE_SIZE,
  Operations,
  PageOf,
  PageQuery,
  RunErasure,
  Tombstone,
  TOMBSTONES,
  type Caller,
  type ErasedSubject,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { Access, CurrentCaller, CurrentPrincipal } from '../access/access.ts';
import type { Principal } from '../access/principal.ts';
import { Receipts } from '../idempotency/receipts.ts';

class TombstonePage extends PageOf(Tombstone) {}

@Controller('v1')
export class ErasureController {
  constructor(
    private readonly bus: Bus,
    private readonly log: EventLog,
    private readonly receipts: Receipts,
  ) {}

  @Delete('suites/:suiteId/scenarios/:scenarioId')
  @Access('admin')
  @ApiOkResponse({ type: ContentErasure })
  eraseScenario(
    @CurrentCaller() caller: Caller,
    @Param('suiteId') suiteId: string,
    @Param('scenarioId') scenarioId: string,
  ) {
    return this.eraseContent(caller, { kind: 'scenario', suiteId, scenarioId });
  }

  @Delete('suites/:suiteId')
  @Access('admin')
  @ApiOkResponse({ type: ContentErasure })
  eraseSuite(@CurrentCaller() caller: Caller, @Param('suiteId') suiteId: string) {
    return this.eraseContent(caller, { kind: 'suite', suiteId });
  }

  @Delete('agents/:agentId')
  @Access('admin')
  @ApiOkResponse({ type: ContentErasure })
  eraseAgent(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string) {
    return this.eraseContent(caller, { kind: 'agent', agentId });
  }

  @Delete('agents/:agentId/chats/:chatId')
  @Access('admin')
  @ApiOkResponse({ type: ContentErasure })
  eraseChat(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string, @Param('chatId') chatId: string) {
    return this.eraseContent(caller, { kind: 'chat', agentId, chatId });
  }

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
    const events = await this.log.read<SignedType>(TOMBSTONES, { after, limit: limit + 1 });
    return {
      items: events.slice(0, limit).flatMap((event) => (event.type === 'SigningKeyRotated' ? [] : tombstoneOf(event))),
      next: events.length > limit ? String(after + limit) : undefined,
    };
  }

  private async eraseContent(caller: Caller, subject: ErasedSubject): Promise<ContentErasure> {
    const erasure = await this.bus.ask(Operations.eraseContent, caller, subject);
    const { suiteId, agentId, chatId } = erasure;
    await this.receipts.eraseAnswersAbout(caller.tenant, (chatId ?? suiteId ?? agentId)!, 'owner');
    return erasure;
  }
}
