import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import { Bus, type EventLog } from '@greenroom/backend';
import {
  AgentCatalog,
  Chat,
  ChatMessage,
  ChatOptions,
  chatStream,
  ConnectionCheck,
  Playground,
  type Caller,
} from '@greenroom/contracts';
import { Access, CurrentCaller, type CallerRequest } from '../access/access.ts';
import { Spends } from '../tenants/spends.ts';
import { ToolRelay } from './tool-relay.ts';
import { TraceRelay } from './trace-relay.ts';

const TOKENLESS =
  'A call came to the tool endpoint without a valid token, and was not recorded. Send `tools.token` as `Authorization: Bearer TOKEN`.';

const usageOf = ({ usage }: Chat | ConnectionCheck) => usage;

/** The version that is talked to, which need not have the draft's model or key. */
async function agentOf({ caller, params, body }: CallerRequest, bus: Bus, log: EventLog) {
  const { agentId, chatId } = params as { agentId: string; chatId?: string };
  if (chatId) {
    const [opened] = await log.read<'ChatOpened'>(chatStream(caller.tenant, chatId), { limit: 1 });
    return { agent: opened?.data.agentVersion.agent };
  }
  // The body has not been validated yet, and a version that is no number is refused later.
  const { version } = (body ?? {}) as ChatOptions;
  const number = Number.isInteger(version) && version! > 0 ? version : undefined;
  return { agent: (await bus.ask(AgentCatalog.version, caller, { agentId, number })).agent };
}

@Controller('v1/agents/:agentId')
export class PlaygroundController {
  constructor(
    private readonly bus: Bus,
    private readonly relay: ToolRelay,
    private readonly traces: TraceRelay,
  ) {}

  @Post('check')
  @Access('write')
  @Spends(usageOf, agentOf)
  @HttpCode(200)
  @ApiOkResponse({ type: ConnectionCheck })
  async checkConnection(
    @CurrentCaller() caller: Caller,
    @Param('agentId') agentId: string,
    @Body() options: ChatOptions,
  ) {
    const { tokenless } = this.relay;
    const { lastRefusal } = this.traces;
    const check = await this.bus.ask(Playground.check, caller, { ...options, agentId });
    if (check.tracesArrive === false && this.traces.lastRefusal !== lastRefusal) {
      const refused = `Meanwhile, Greenroom refused a batch of spans with HTTP ${this.traces.lastRefusal!.status}.`;
      return { ...check, warnings: [refused, ...check.warnings] };
    }
    if (this.relay.tokenless === tokenless || check.reachesEndpoint === undefined || !check.ok) return check;
    // If the agent's own requests had their token, this one may have been anyone's.
    return check.reachesEndpoint
      ? { ...check, warnings: [TOKENLESS, ...check.warnings] }
      : { ...check, ok: false, problem: TOKENLESS };
  }

  @Post('chats')
  @Access('write')
  @Spends(usageOf, agentOf)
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
  @Spends(usageOf, agentOf)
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
