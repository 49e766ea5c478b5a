import { isSecretReference, type Secrets } from './secrets.ts';

/** The fields of an agent or a model that hold secrets. */
export interface Credentials {
  apiKey?: string;
  headers?: Record<string, string>;
  oauth?: { tokenUrl: string; clientSecret: string };
}

async function mapCredentials<T extends Credentials>(
  holder: T,
  url: string,
  map: (value: string, field: string, url: string) => Promise<string>,
): Promise<T> {
  const mapped = { ...holder };
  if (holder.apiKey) mapped.apiKey = await map(holder.apiKey, 'apiKey', url);
  if (holder.headers) {
    const entries = Object.entries(holder.headers).map(
      async ([name, value]) => [name, await map(value, `headers.${name}`, url)] as const,
    );
    mapped.headers = Object.fromEntries(await Promise.all(entries));
  }
  if (holder.oauth) {
    // The secret goes to one address and the token that it buys to another, so it is bound to both.
    const { clientSecret, tokenUrl } = holder.oauth;
    await map(clientSecret, 'clientSecret', url);
    mapped.oauth = { ...holder.oauth, clientSecret: await map(clientSecret, 'clientSecret', tokenUrl) };
  }
  return mapped;
}

/** Saves the holder's keys for `url` under names that start with `owner`, and returns it with references instead. */
export const conceal = <T extends Credentials>(
  secrets: Secrets,
  tenant: string,
  owner: string,
  url: string,
  holder: T,
) =>
  mapCredentials(holder, url, async (value, field, address) => {
    if (!isSecretReference(value)) return secrets.save(tenant, `${owner}.${field}`, address, value);
    await secrets.reveal(tenant, value, address);
    return value;
  });

/** Returns the holder with its references replaced by the keys saved for `url`. */
export const reveal = <T extends Credentials>(secrets: Secrets, tenant: string, url: string, holder: T) =>
  mapCredentials(holder, url, (reference, _, address) => secrets.reveal(tenant, reference, address));
