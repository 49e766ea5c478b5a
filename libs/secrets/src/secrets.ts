import { listAll, listPage, type Collection, type DocumentStore } from '@greenroom/backend';
import { idPrefixAt, type Page, type PageQuery } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { decrypt, deriveKey, encrypt } from './cipher.ts';

interface StoredSecret {
  name: string;
  origin: string;
  encrypted: string;
}

const SECRETS: Collection<StoredSecret> = 'secrets';
const REFERENCE = 'secret:';

export const isSecretReference = (value: string): boolean => value.startsWith(REFERENCE);

export const referenceTo = (name: string): string => REFERENCE + name;

export interface NewSecret {
  name: string;
  url: string;
  value: string;
}

/** A master key that has been rotated out. */
export interface FormerKey {
  key: string;
  retiredAt: number;
}

/** These outlast a rotation: a changed name would make every agent a new draft, and the log holds encrypted cookies. */
const LASTING_PURPOSES = ['secret names', 'cookies'];

/** Keeps keys outside the log, encrypted, each usable only at the origin that it was saved for. */
export class Secrets {
  private readonly key: Buffer;

  constructor(
    private readonly documents: DocumentStore,
    private readonly masterKey: string,
    /** Oldest first. */
    private readonly formerKeys: FormerKey[] = [],
  ) {
    this.key = this.keyFor('secrets');
  }

  /** A key for one purpose, such as signing tokens, that every process of an installation agrees on. */
  keyFor(purpose: string): Buffer {
    const first = LASTING_PURPOSES.includes(purpose) ? this.formerKeys[0] : undefined;
    return deriveKey(first?.key ?? this.masterKey, purpose);
  }

  /** The secret that signs a webhook's messages. It is derived, so it is never stored or sent between services. */
  webhookSecret(tenant: string, webhookId: string): string {
    // Its receiver holds it, so it stays with the master key of the time in the webhook's id.
    const { key = this.masterKey } = this.formerKeys.find(({ retiredAt }) => webhookId < idPrefixAt(retiredAt)) ?? {};
    return `whsec_${deriveKey(key, `webhook ${tenant} ${webhookId}`).toString('base64')}`;
  }

  /** Returns the reference that documents hold in place of the value. */
  async save(tenant: string, name: string, url: string, value: string): Promise<string> {
    const { key, stored } = this.encrypted(tenant, { name, url, value });
    await this.documents.update(tenant, SECRETS, key, () => stored);
    return referenceTo(name);
  }

  async saveAll(tenant: string, secrets: NewSecret[]): Promise<void> {
    await Promise.all(secrets.map(({ name, url, value }) => this.save(tenant, name, url, value)));
  }

  /**
   * Saves secrets if, and only if, a command is accepted. The command calls `addMissing` just before its commit, so that
   * no crash leaves it committed with a reference to nothing. Existing secrets are replaced only after the commit.
   */
  async saveWith<T>(
    tenant: string,
    secrets: NewSecret[],
    command: (addMissing: () => Promise<unknown>) => Promise<T>,
  ): Promise<T> {
    const entries = secrets.map((secret) => this.encrypted(tenant, secret));
    const addMissing = () =>
      Promise.all(
        entries.map(({ key, stored }) => this.documents.update(tenant, SECRETS, key, (held) => held ?? stored)),
      );
    const result = await command(addMissing).catch(async (error: unknown) => {
      // After any other error the commit may have succeeded, and would need them.
      if (!(error instanceof Refusal) || error.kind === 'unavailable') throw error;
      // No two encryptions are equal, so this spares a secret that another command has saved meanwhile.
      for (const { key, stored } of entries)
        await this.documents.remove(tenant, SECRETS, { prefix: key, where: { encrypted: stored.encrypted } });
      throw error;
    });
    await this.saveAll(tenant, secrets);
    return result;
  }

  private encrypted(tenant: string, { name, url, value }: NewSecret) {
    const { origin } = new URL(url);
    const key = `${name} ${origin}`;
    return { key, stored: { name, origin, encrypted: encrypt(this.key, value, `${tenant} ${key}`) } };
  }

  async reveal(tenant: string, reference: string, url: string): Promise<string> {
    const { origin } = new URL(url);
    const name = reference.slice(REFERENCE.length);
    const secret = await this.documents.get(tenant, SECRETS, `${name} ${origin}`);
    if (!secret) throw new Refusal('invalid', `No secret named ${name} is saved for ${origin}. Give the key again.`);
    const value = this.decrypted(tenant, secret.value);
    if (value !== undefined) return value;
    throw new Refusal('invalid', `The secret ${name} was saved under another master key. Give the key again.`);
  }

  /** Whether the master key opens any secret of these tenants. Nothing if they have none. */
  async opensAny(tenants: AsyncIterable<string>): Promise<boolean | undefined> {
    let opens: boolean | undefined;
    for await (const tenant of tenants) {
      for await (const page of listAll(this.documents, tenant, SECRETS)) {
        if (page.some((secret) => this.decrypted(tenant, secret) !== undefined)) return true;
        if (page.length) opens = false;
      }
    }
    return opens;
  }

  /** Encrypts anew each of a tenant's secrets that `former` opens. It can be repeated. */
  async takeOver(tenant: string, former: Secrets): Promise<void> {
    for await (const page of listAll(this.documents, tenant, SECRETS)) {
      const saving = page.map(async (secret) => {
        const value = former.decrypted(tenant, secret);
        if (value === undefined) return;
        const key = `${secret.name} ${secret.origin}`;
        const encrypted = encrypt(this.key, value, `${tenant} ${key}`);
        await this.documents.update(tenant, SECRETS, key, () => ({ ...secret, encrypted }));
      });
      await Promise.all(saving);
    }
  }

  private decrypted(tenant: string, { name, origin, encrypted }: StoredSecret): string | undefined {
    try {
      return decrypt(this.key, encrypted, `${tenant} ${name} ${origin}`);
    } catch {
      return undefined;
    }
  }

  /** Names and origins. No method gives a value to a user. */
  async list(tenant: string, query: PageQuery): Promise<Page<{ name: string; origin: string; reference: string }>> {
    const { items, next } = await listPage(this.documents, tenant, SECRETS, query);
    return { items: items.map(({ name, origin }) => ({ name, origin, reference: referenceTo(name) })), next };
  }

  /** Each secret's name, with a way to remove it that spares a value which has been saved again since. */
  async *all(tenant: string): AsyncGenerator<{ name: string; remove: () => Promise<void> }> {
    for await (const page of listAll(this.documents, tenant, SECRETS)) {
      yield* page.map(({ name, encrypted }) => ({
        name,
        remove: () => this.documents.remove(tenant, SECRETS, { prefix: `${name} `, where: { encrypted } }),
      }));
    }
  }

  /** Removes a name's values for every origin. */
  async remove(tenant: string, name: string): Promise<void> {
    const prefix = `${name} `;
    const named = await this.documents.list(tenant, SECRETS, { prefix, where: { name }, limit: 1000 });
    if (!named.length) throw new Refusal('not_found', 'There is no such secret.');
    await Promise.all(named.map(({ key }) => this.documents.remove(tenant, SECRETS, { key })));
  }

  /** Removes the secrets whose names have the prefix. */
  forget(tenant: string, prefix: string): Promise<void> {
    return this.documents.remove(tenant, SECRETS, { prefix });
  }
}
