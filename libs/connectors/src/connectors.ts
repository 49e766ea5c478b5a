import { Injectable, Module } from '@nestjs/common';
import type { Agent, AgentType } from '@greenroom/definitions';
import { ModelClients, ModelsModule, PerDocument } from '@greenroom/models';
import { Outbound } from '@greenroom/outbound';
import { Secrets } from '@greenroom/secrets';
import type { Connect, Connector } from './connector.ts';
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
  ) {}

  for(tenant: string, agent: Agent): Promise<Connector> {
    return this.connected.get(tenant, agent, async () => {
      const { connect } = await TYPES[agent.type]();
      const { models, secrets } = this;
      return connect(agent, { tenant, http: this.outbound.for(tenant), models, secrets });
    });
  }
}

@Module({ imports: [ModelsModule], providers: [Connectors], exports: [Connectors, ModelsModule] })
export class ConnectorsModule {}
