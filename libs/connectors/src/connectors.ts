import { Injectable, Module } from '@nestjs/common';
import type { Agent, AgentType } from '@greenroom/definitions';
import { ModelClients, ModelsModule, PerDocument } from '@greenroom/models';
import { Outbound } from '@greenroom/outbound';
import { PlatformConnections } from '@greenroom/platform';
import { Secrets } from '@greenroom/secrets';
import type { Connect, Connector } from './connector.ts';
import { isService } from './traits.ts';
import { connect as openaiChat } from './types/openai-chat.ts';

/** Each is loaded when first used, since some bring an SDK. */
const TYPES: Record<AgentType, () => Promise<{ connect: Connect }>> = {
  'openai-chat': async () => ({ connect: openaiChat }),
  'openai-responses': () => import('./types/openai-responses.ts'),
  http: () => import('./types/http.ts'),
  a2a: () => import('./types/a2a.ts'),
  'ag-ui': () => import('./types/ag-ui.ts'),
  'ai-sdk': () => import('./types/ai-sdk.ts'),
  hosted: () => import('./types/hosted.ts'),
};

/** Pass the same agent object for as long as a run lasts, and it is connected only once. */
@Injectable()
export class Connectors {
  private readonly connected = new PerDocument<Connector>();

  constructor(
    private readonly outbound: Outbound,
    private readonly models: ModelClients,
    private readonly secrets: Secrets,
    private readonly connections: PlatformConnections,
  ) {}

  async for(tenant: string, agent: Agent): Promise<Connector> {
    const revision = await this.connections.revisionOf(agent);
    return this.connected.get(tenant, agent, () => this.connect(tenant, agent), revision);
  }

  private async connect(tenant: string, agent: Agent): Promise<Connector> {
    const { connect } = await TYPES[agent.type]();
    const { models, secrets } = this;
    const ports = { tenant, http: this.outbound.for(tenant), models, secrets };
    if (!agent.connection) return connect(agent, ports);

    const platform = await this.connections.open(tenant, agent);
    const { target } = platform;
    if (isService(agent)) return { ...(await connect(target, { ...ports, platform })), replyPaths: target.reply };
    // A model's client opens the connection itself, but the Responses API takes its parameters from the agent.
    return connect(agent, { ...ports, parameters: target.parameters });
  }
}

@Module({ imports: [ModelsModule], providers: [Connectors], exports: [Connectors, ModelsModule] })
export class ConnectorsModule {}
