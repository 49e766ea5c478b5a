import { Injectable, Module } from '@nestjs/common';
import { FaultError } from '@greenroom/contracts';
import { Refusal, type Agent, type AgentType } from '@greenroom/documents';
import { ModelClients, ModelsModule } from '@greenroom/models';
import { Outbound } from '@greenroom/outbound';
import { Secrets } from '@greenroom/secrets';
import type { Connect, Connector } from './connector.ts';
import * as openaiChat from './types/openai-chat.ts';

/** Each is loaded when first used, since some bring an SDK. */
const TYPES: Record<AgentType, () => Promise<{ connect: Connect }>> = {
  'openai-chat': async () => openaiChat,
  'openai-responses': () => import('./types/openai-responses.ts'),
  http: () => import('./types/http.ts'),
  a2a: () => import('./types/a2a.ts'),
  'ag-ui': () => import('./types/ag-ui.ts'),
  hosted: () => import('./types/hosted.ts'),
};

/** Pass the same agent object for as long as a run lasts, and it is connected only once. */
@Injectable()
export class Connectors {
  private readonly connected = new WeakMap<Agent, { tenant: string; connector: Promise<Connector> }>();

  constructor(
    private readonly outbound: Outbound,
    private readonly models: ModelClients,
    private readonly secrets: Secrets,
  ) {}

  for(tenant: string, agent: Agent): Promise<Connector> {
    const held = this.connected.get(agent);
    if (held?.tenant === tenant) return held.connector;
    const connector = this.connect(tenant, agent);
    this.connected.set(agent, { tenant, connector });
    return connector;
  }

  private async connect(tenant: string, agent: Agent): Promise<Connector> {
    try {
      const { connect } = await TYPES[agent.type]();
      const { models, secrets } = this;
      return await connect(agent, { tenant, http: this.outbound.for(tenant), models, secrets });
    } catch (error) {
      this.connected.delete(agent);
      if (!(error instanceof Refusal)) throw error;
      throw new FaultError({ source: 'greenroom', kind: 'rejected', message: error.message, stopsRun: true });
    }
  }
}

@Module({ imports: [ModelsModule], providers: [Connectors], exports: [Connectors, ModelsModule] })
export class ConnectorsModule {}
