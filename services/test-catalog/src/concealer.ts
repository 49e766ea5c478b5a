import { Injectable } from '@nestjs/common';
import { connectionProblems, type Agent, type Model, type Models, type Sandbox } from '@greenroom/definitions';
import { refuseIfAny, within } from '@greenroom/errors';
import { importPages } from '@greenroom/knowledge';
import { Outbound } from '@greenroom/outbound';
import { PlatformConnections } from '@greenroom/platform';
import {
  concealed,
  concealTemporarily,
  ownerName,
  Secrets,
  type Concealed,
  type Credentials,
  type NewSecret,
} from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';

/** Replaces the keys in a document by references to secrets, before the document reaches the log. */
@Injectable()
export class Concealer {
  constructor(
    private readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly outbound: Outbound,
    private readonly connections: PlatformConnections,
  ) {}

  /** The agent as it is stored: with references for its keys, and with the text of its imported pages. */
  async agent(tenant: string, agent: Agent): Promise<Concealed<Agent>> {
    // Before its headers are concealed, since they may hold placeholders.
    refuseIfAny(within(['agent'], connectionProblems(agent)));
    if (agent.connection) await this.connections.check(tenant, agent);
    return this.holder(tenant, 'agent', await importPages(this.outbound.for(tenant), agent));
  }

  async models(tenant: string, models: Models = {}): Promise<Concealed<Models>> {
    const value: Models = {};
    const keys: NewSecret[] = [];
    for (const role of Object.keys(models) as (keyof Models)[]) {
      const model = models[role]!;
      if (model.connection) await this.connections.check(tenant, model);
      const holder = await this.holder(tenant, role, model);
      value[role] = holder.value;
      keys.push(...holder.keys);
    }
    return { value, keys };
  }

  sandbox(tenant: string, sandbox: Sandbox): Promise<Concealed<Sandbox>> {
    return this.holder(tenant, 'sandbox', sandbox);
  }

  temporarily<T>(tenant: string, model: Model, use: (model: Model) => Promise<T>): Promise<T> {
    return concealTemporarily(this.secrets, tenant, this.addressOf(model), model, use);
  }

  private holder<T extends Credentials>(tenant: string, role: string, holder: T): Promise<Concealed<T>> {
    const owner = ownerName(this.secrets, tenant, role, holder);
    return concealed(this.secrets, tenant, owner, this.addressOf(holder), holder);
  }

  private addressOf({ url, baseUrl }: Credentials): string {
    return url ?? baseUrl ?? this.settings.OPENAI_BASE_URL;
  }
}
