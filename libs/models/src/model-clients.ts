import { hash } from 'node:crypto';
import { Injectable, Module } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { OPERATOR_TENANT } from '@greenroom/contracts';
import { DEFAULT_AGENT_TIMEOUT, type Model } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { Outbound, OutboundModule, type HttpClient } from '@greenroom/outbound';
import { PlatformConnections, PlatformConnectionsModule } from '@greenroom/platform';
import { reveal, Secrets } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';
import { ChatClient } from './chat-client.ts';
import type { ChatTarget } from './chat.ts';
import { usesOperatorAccount } from './endpoint.ts';
import { Pacer } from './pacer.ts';
import { PerDocument } from './per-document.ts';
import { Quirks } from './quirks.ts';

type ChatAgent = Partial<ChatTarget>;

/** A provider may come to accept what it refused, so a run that starts an hour later asks afresh. */
const QUIRKS_MS = 3_600_000;

/** Gives chat clients. Pass the same object for as long as a run lasts, and its secrets are revealed only once. */
@Injectable()
export class ModelClients {
  private readonly models = new PerDocument<ChatClient>();
  private readonly agents = new PerDocument<ChatClient>();
  private readonly pacers = new LRUCache<string, Pacer>({ max: 1000, memoMethod: () => new Pacer() });
  private readonly quirks = new LRUCache<string, Quirks>({ max: 1000, ttl: QUIRKS_MS, memoMethod: () => new Quirks() });

  constructor(
    private readonly outbound: Outbound,
    private readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly connections: PlatformConnections,
  ) {}

  forModel(tenant: string, model: Model): Promise<ChatClient> {
    if (model.connection) return this.onConnection(this.models, tenant, model);
    return this.models.get(tenant, model, async () => {
      const { OPENAI_BASE_URL, OPENAI_API_KEY } = this.settings;
      const target = await this.revealed(tenant, { ...model, baseUrl: model.baseUrl ?? OPENAI_BASE_URL });
      return usesOperatorAccount(tenant, { ...model, baseUrl: target.baseUrl }, this.settings)
        ? this.client(OPERATOR_TENANT, { ...target, apiKey: OPENAI_API_KEY })
        : this.client(tenant, target);
    });
  }

  /** An agent never gets the operator's address or key. */
  forAgent(tenant: string, agent: ChatAgent): Promise<ChatClient> {
    if (agent.connection) return this.onConnection(this.agents, tenant, agent, DEFAULT_AGENT_TIMEOUT);
    return this.agents.get(tenant, agent, async () => {
      const { baseUrl, timeout = DEFAULT_AGENT_TIMEOUT } = agent;
      if (!baseUrl) throw new Refusal('invalid', 'The agent has no baseUrl.');
      return this.client(tenant, await this.revealed(tenant, { ...agent, baseUrl, timeout }));
    });
  }

  private async onConnection(made: PerDocument<ChatClient>, tenant: string, user: ChatAgent, timeout?: string) {
    const open = async () => {
      const { target, http } = await this.connections.open(tenant, user);
      return this.client(OPERATOR_TENANT, { timeout, ...target, baseUrl: target.baseUrl! }, http);
    };
    return made.get(tenant, user, open, await this.connections.revisionOf(user));
  }

  private revealed(tenant: string, target: ChatTarget): Promise<ChatTarget> {
    return reveal(this.secrets, tenant, target.baseUrl, target);
  }

  private client(account: string, target: ChatTarget, http: HttpClient = this.outbound.for(account)): ChatClient {
    // Providers count requests by key and model, whichever run or role they are for.
    const key = hash('sha256', JSON.stringify([account, target.baseUrl, target.model, target.apiKey]));
    return new ChatClient(target, http, this.pacers.memo(key), this.quirks.memo(key));
  }
}

@Module({
  imports: [OutboundModule, PlatformConnectionsModule],
  providers: [ModelClients],
  exports: [ModelClients, OutboundModule, PlatformConnectionsModule],
})
export class ModelsModule {}
