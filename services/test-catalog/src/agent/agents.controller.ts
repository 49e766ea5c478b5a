import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { AgentCatalog, agentStream, type Answer, type Asked, type Caller } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Concealer } from '../concealer.ts';
import { idFromName } from '../names.ts';
import { Reviews } from '../reviews.ts';
import { Store } from '../store.ts';
import { existingAgent, type AgentEvent, type AgentState } from './agent-state.ts';
import { agentSummary, agentView } from './agent-view.ts';
import { createAgent, editAgent, publish } from './edit-agent.ts';

@Controller()
export class AgentsController {
  constructor(
    private readonly store: Store,
    private readonly concealer: Concealer,
    private readonly reviews: Reviews,
  ) {}

  @MessagePattern(AgentCatalog.create)
  async create({ caller, input }: Asked<typeof AgentCatalog.create>): Answer<typeof AgentCatalog.create> {
    const { value: agent, saveKeys } = await this.admitted(caller, input.agent);
    return this.change(caller, idFromName(agent.name), (state) => createAgent(state, agent), saveKeys);
  }

  @MessagePattern(AgentCatalog.edit)
  async edit({ caller, input }: Asked<typeof AgentCatalog.edit>): Answer<typeof AgentCatalog.edit> {
    const { agentId, revision } = input;
    await this.store.agent(caller.tenant, agentId);
    const { value: agent, saveKeys } = await this.admitted(caller, input.agent);
    return this.change(
      caller,
      agentId,
      (state) => editAgent(existingAgent(state, agentId), { agent, revision }),
      saveKeys,
    );
  }

  @MessagePattern(AgentCatalog.publish)
  publish({ caller, input }: Asked<typeof AgentCatalog.publish>): Answer<typeof AgentCatalog.publish> {
    return this.change(caller, input.agentId, (state) => publish(existingAgent(state, input.agentId), input));
  }

  @MessagePattern(AgentCatalog.get)
  async get({ caller, input }: Asked<typeof AgentCatalog.get>): Answer<typeof AgentCatalog.get> {
    return agentView(input.agentId, await this.store.agent(caller.tenant, input.agentId));
  }

  @MessagePattern(AgentCatalog.list)
  list({ caller: { tenant }, input }: Asked<typeof AgentCatalog.list>): Answer<typeof AgentCatalog.list> {
    return this.store.list(agentStream(tenant, ''), input, async (id) =>
      agentSummary(id, await this.store.agent(tenant, id)),
    );
  }

  @MessagePattern(AgentCatalog.version)
  version({ caller, input }: Asked<typeof AgentCatalog.version>): Answer<typeof AgentCatalog.version> {
    return this.store.version(caller.tenant, input.agentId, input);
  }

  private async admitted({ tenant }: Caller, agent: Agent) {
    await this.reviews.against(tenant, agent, (validator) => validator.refuse(validator.inAgent(['agent'])));
    return this.concealer.agent(tenant, agent);
  }

  private async change(
    caller: Caller,
    agentId: string,
    decide: (state: AgentState) => AgentEvent[],
    saveKeys?: () => Promise<unknown>,
  ) {
    const { state } = await this.store.agents.execute(agentStream(caller.tenant, agentId), caller, async (held) => {
      const events = decide(held);
      await saveKeys?.();
      return events;
    });
    return agentView(agentId, existingAgent(state, agentId));
  }
}
