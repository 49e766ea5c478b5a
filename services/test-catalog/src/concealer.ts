import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Agent, Models } from '@greenroom/definitions';
import { importPages } from '@greenroom/knowledge';
import { Outbound } from '@greenroom/outbound';
import { concealed, Secrets, type Concealed, type Credentials } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';

/** Replaces the keys in a document by references to secrets, before the document reaches the log. */
@Injectable()
export class Concealer {
  constructor(
    private readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly outbound: Outbound,
  ) {}

  /** The agent as it is stored, which is also with the text of its imported pages. */
  async agent(tenant: string, agent: Agent): Promise<Concealed<Agent>> {
    return this.holder(tenant, 'agent', await importPages(this.outbound.for(tenant), agent));
  }

  async models(tenant: string, models: Models = {}): Promise<Concealed<Models>> {
    const value: Models = {};
    const holders: Concealed<unknown>[] = [];
    for (const role of Object.keys(models) as (keyof Models)[]) {
      const holder = await this.holder(tenant, role, models[role]!);
      value[role] = holder.value;
      holders.push(holder);
    }
    return { value, saveKeys: () => Promise.all(holders.map(({ saveKeys }) => saveKeys())) };
  }

  // A key or header can choose which agent answers. So other values get another name, and never reach an earlier
  // version or a run that is under way.
  private holder<T extends Credentials & { baseUrl?: string; url?: string }>(
    tenant: string,
    role: string,
    holder: T,
  ): Promise<Concealed<T>> {
    const fingerprint = createHmac('sha256', this.secrets.keyFor('secret names'))
      .update(JSON.stringify([tenant, holder.apiKey, holder.headers, holder.oauth]))
      .digest('hex');
    const url = holder.url ?? holder.baseUrl ?? this.settings.OPENAI_BASE_URL;
    return concealed(this.secrets, tenant, `${role}-${fingerprint.slice(0, 12)}`, url, holder);
  }
}
