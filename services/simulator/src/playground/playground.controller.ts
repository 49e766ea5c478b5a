import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { Bus } from '@greenroom/backend';
import { addUsage, AgentCatalog, ModelChecks, Playground, Suites, type Answer, type Asked } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { checkModel, ModelClients } from '@greenroom/models';
import { Stopping } from '@greenroom/service-kit';
import { Settings } from '@greenroom/settings';
import { checkCustomer } from '../customer/check-customer.ts';
import { Chats } from './chats.ts';
import { CHECK_MESSAGE, checkOf } from './connection-check.ts';
import { withEndpointCheck } from './endpoint-check.ts';

type Requests = typeof Playground;

@Controller()
export class PlaygroundController {
  constructor(
    private readonly bus: Bus,
    private readonly chats: Chats,
    private readonly models: ModelClients,
    private readonly settings: Settings,
    private readonly stopping: Stopping,
  ) {}

  @MessagePattern(ModelChecks.customer)
  checkCustomer({ caller, input }: Asked<typeof ModelChecks.customer>): Answer<typeof ModelChecks.customer> {
    const subject = { ...input, role: 'customer', settings: this.settings, stopping: this.stopping.signal } as const;
    return checkModel(subject, async (model, signal, meter) =>
      checkCustomer(await this.models.forModel(caller.tenant, model), { role: 'customer', meter, signal }),
    );
  }

  @MessagePattern(Playground.check)
  async check(asked: Asked<Requests['check']>): Answer<Requests['check']> {
    const { version, chat } = await this.opened(asked);
    const ids = { agentId: version.agentId, chatId: chat.id };
    const answered = chat.endReason ? chat : await this.chats.takeTurn(asked.caller, ids, CHECK_MESSAGE);
    const usage = answered === chat ? chat.usage : addUsage(chat.usage, answered.usage);
    const check = checkOf(version.agent, { ...answered, usage });
    const conversation = await this.chats.conversation(asked.caller, ids);
    const tracesArrive = !check.gaps.some(({ cause }) => cause === 'trace_incomplete');
    const traced = version.agent.traces && !answered.fault ? { ...check, tracesArrive } : check;
    return withEndpointCheck(traced, version.agent, conversation, this.settings.GREENROOM_PUBLIC_URL);
  }

  @MessagePattern(Playground.open)
  async open(asked: Asked<Requests['open']>): Answer<Requests['open']> {
    return (await this.opened(asked)).chat;
  }

  @MessagePattern(Playground.say)
  say({ caller, input }: Asked<Requests['say']>): Answer<Requests['say']> {
    return this.chats.takeTurn(caller, input, input.text);
  }

  @MessagePattern(Playground.get)
  get({ caller, input }: Asked<Requests['get']>): Answer<Requests['get']> {
    return this.chats.get(caller, input);
  }

  private async opened({ caller, input: { agentId, ...options } }: Pick<Asked<Requests['open']>, 'caller' | 'input'>) {
    const version = await this.bus.ask(AgentCatalog.version, caller, { agentId, number: options.version });
    const { suiteId } = options;
    const suite = suiteId === undefined ? undefined : await this.bus.ask(Suites.get, caller, { suiteId });
    if (suite && suite.agentId !== agentId) throw new Refusal('not_found', `This agent has no suite \`${suiteId}\`.`);
    // A chat can be left open for ever, so a sandbox's session could not be closed.
    const world = suite?.world?.isSandbox ? undefined : suite?.world;
    return { version, chat: await this.chats.open(caller, version, options, world) };
  }
}
