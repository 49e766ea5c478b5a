import { Controller } from '@nestjs/common';
import { MessagePattern } from '@nestjs/microservices';
import { EventLog } from '@greenroom/backend';
import { AgentCatalog, agentStream, type Answer, type Asked, type Caller } from '@greenroom/contracts';
import type { Agent } from '@greenroom/definitions';
import { Secrets, type NewSecret } from '@greenroom/secrets';
import { Concealer } from '../concealer.ts';
import { idFromName } from '../names.ts';
import { pageOfStreams } from '../paging.ts';
import { Validation } from '../validation.ts';
import { existingAgent, type AgentEvent, type AgentState } from './agent-state.ts';
import { AgentStore } from './agent-store.ts';
import { agentSummary, agentView } from './agent-view.ts';
import { createAgent, editAgent, publish } from './edit-agent.ts';

@Controller()
export class AgentsController {
  constructor(
    private readonly agents: AgentStore,
    private readonly concealer: Concealer,
    private readonly validation: Validation,
    private readonly secrets: Secrets,
    private readonly log: EventLog,
  ) {}

  @MessagePattern(AgentCatalog.create)
  async create({ caller, input }: Asked<typeof AgentCatalog.create>): Answer<typeof AgentCatalog.create> {
    const { value: agent, keys } = await this.validAndConcealed(caller, input.agent);
    return this.change(caller, idFromName(agent.name), (state) => createAgent(state, agent), keys);
  }

  @MessagePattern(AgentCatalog.edit)
  async edit({ caller, input }: Asked<typeof AgentCatalog.edit>): Answer<typeof AgentCatalog.edit> {
    const { agentId, revision } = input;
    await this.agents.get(caller.tenant, agentId);
    const { value: agent, keys } = await this.validAndConcealed(caller, input.agent);
    return this.change(caller, agentId, (state) => editAgent(existingAgent(state, agentId), { agent, revision }), keys);
  }

  @MessagePattern(AgentCatalog.publish)
  publish({ caller, input }: Asked<typeof AgentCatalog.publish>): Answer<typeof AgentCatalog.publish> {
    return this.change(caller, input.agentId, (state) => publish(existingAgent(state, input.agentId), input));
  }

  @MessagePattern(AgentCatalog.get)
  async get({ caller, input }: Asked<typeof AgentCatalog.get>): Answer<typeof AgentCatalog.get> {
    return agentView(input.agentId, await this.agents.get(caller.tenant, input.agentId));
  }

  @MessagePattern(AgentCatalog.list)
  list({ caller: { tenant }, input }: Asked<typeof AgentCatalog.list>): Answer<typeof AgentCatalog.list> {
    return pageOfStreams(this.log, agentStream(tenant, ''), input, async (id) => {
      const state = await this.agents.load(tenant, id);
      // A first push that failed can leave a stream with a proposal and no draft.
      return state.draft && agentSummary(id, existingAgent(state, id));
    });
  }

  @MessagePattern(AgentCatalog.version)
  version({ caller, input }: Asked<typeof AgentCatalog.version>): Answer<typeof AgentCatalog.version> {
    return this.agents.version(caller.tenant, input.agentId, input);
  }

  private async validAndConcealed({ tenant }: Caller, agent: Agent) {
    await this.validation.against(tenant, agent, (validator) => validator.refuse(validator.inAgent(['agent'])));
    return this.concealer.agent(tenant, agent);
  }

  private async change(
    caller: Caller,
    agentId: string,
    decide: (state: AgentState) => AgentEvent[],
    keys: NewSecret[] = [],
  ) {
    const { state } = await this.secrets.saveWith(caller.tenant, keys, (addMissingKeys) =>
      this.agents.change(caller, agentId, async (held) => {
        const events = decide(held);
        await addMissingKeys();
        return events;
      }),
    );
    return agentView(agentId, existingAgent(state, agentId));
  }
}
