import { createHmac, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { connectionProblems, type Agent, type Model, type Models } from '@greenroom/definitions';
import { refuseIfAny, within } from '@greenroom/errors';
import { importPages } from '@greenroom/knowledge';
import { Outbound } from '@greenroom/outbound';
import { conceal, concealed, Secrets, type Concealed, type Credentials, type NewSecret } from '@greenroom/secrets';
import { Settings } from '@greenroom/settings';

/** Replaces the keys in a document by references to secrets, before the document reaches the log. */
@Injectable()
export class Concealer {
  constructor(
    private readonly secrets: Secrets,
    private readonly settings: Settings,
    private readonly outbound: Outbound,
  ) {}

  /** The agent as it is stored: with references for its keys, and with the text of its imported pages. */
  async agent(tenant: string, agent: Agent): Promise<Concealed<Agent>> {
    // Before its headers are concealed, since they may hold placeholders.
    refuseIfAny(within(['agent'], connectionProblems(agent)));
    return this.holder(tenant, 'agent', await importPages(this.outbound.for(tenant), agent));
  }

  async models(tenant: string, models: Models = {}): Promise<Concealed<Models>> {
    const value: Models = {};
    const keys: NewSecret[] = [];
    for (const role of Object.keys(models) as (keyof Models)[]) {
      const holder = await this.holder(tenant, role, models[role]!);
      value[role] = holder.value;
      keys.push(...holder.keys);
    }
    return { value, keys };
  }

  /** For a request that stores nothing: the model's keys are secrets only for as long as `use` takes. */
  async temporarily<T>(tenant: string, model: Model, use: (model: Model) => Promise<T>): Promise<T> {
    const owner = `temporary-${randomUUID()}`;
    try {
      return await use(
        await conceal(this.secrets, tenant, owner, model.baseUrl ?? this.settings.OPENAI_BASE_URL, model),
      );
    } finally {
      await this.secrets.forget(tenant, owner);
    }
  }

  // A key or header can decide which agent answers, so a secret's name includes a fingerprint of the values. A new key
  // is then a new secret, and earlier versions and running conversations keep the old one.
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
