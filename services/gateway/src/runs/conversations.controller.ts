import { Controller, Get, Param, ParseIntPipe, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { ConversationPage, ConversationQuery, ConversationReport, Results, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';

@Controller('v1/runs/:runId/conversations')
export class ConversationsController {
  constructor(private readonly bus: Bus) {}

  @Get()
  @Access('read')
  @ApiOkResponse({ type: ConversationPage })
  listConversations(@CurrentCaller() caller: Caller, @Param('runId') runId: string, @Query() query: ConversationQuery) {
    return this.bus.ask(Results.conversations, caller, { ...query, runId });
  }

  @Get(':index')
  @Access('read')
  @ApiOkResponse({ type: ConversationReport })
  getConversation(
    @CurrentCaller() caller: Caller,
    @Param('runId') runId: string,
    @Param('index', ParseIntPipe) index: number,
  ) {
    return this.bus.ask(Results.conversation, caller, { runId, index });
  }
}
