import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus } from '@greenroom/backend';
import { Chat, ChatMessage, ChatOptions, ConnectionCheck, Playground, type Caller } from '@greenroom/contracts';
import { Access, CurrentCaller } from '../access/access.ts';
import { Spends } from '../tenants/spends.ts';

const usageOf = ({ usage }: Chat | ConnectionCheck) => usage;

@Controller('v1/agents/:agentId')
export class PlaygroundController {
  constructor(private readonly bus: Bus) {}

  @Post('check')
  @Access('write')
  @Spends(usageOf)
  @HttpCode(200)
  @ApiOkResponse({ type: ConnectionCheck })
  checkConnection(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string, @Body() options: ChatOptions) {
    return this.bus.ask(Playground.check, caller, { ...options, agentId });
  }

  @Post('chats')
  @Access('write')
  @Spends(usageOf)
  @ApiCreatedResponse({ type: Chat })
  openChat(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string, @Body() options: ChatOptions) {
    return this.bus.ask(Playground.open, caller, { ...options, agentId });
  }

  @Get('chats/:chatId')
  @Access('read')
  @ApiOkResponse({ type: Chat })
  getChat(@CurrentCaller() caller: Caller, @Param('agentId') agentId: string, @Param('chatId') chatId: string) {
    return this.bus.ask(Playground.get, caller, { agentId, chatId });
  }

  @Post('chats/:chatId/messages')
  @Access('write')
  @Spends(usageOf)
  @HttpCode(200)
  @ApiOkResponse({ type: Chat })
  sayInChat(
    @CurrentCaller() caller: Caller,
    @Param('agentId') agentId: string,
    @Param('chatId') chatId: string,
    @Body() { text }: ChatMessage,
  ) {
    return this.bus.ask(Playground.say, caller, { agentId, chatId, text });
  }
}
