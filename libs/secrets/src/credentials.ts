import { isSecretReference, type Secrets } from './secrets.ts';

/** The fields of an agent or a model that hold secrets. */
export interface Credentials {
  apiKey?: string;
  headers?: Record<string, string>;
}

async function mapCredentials<T extends Credentials>(
  holder: T,
  map: (value: string, field: string) => Promise<string>,
): Promise<T> {
  const mapped = { ...holder };
  if (holder.apiKey) mapped.apiKey = await map(holder.apiKey, 'apiKey');
  if (holder.headers) {
    const entries = Object.entries(holder.headers).map(
      async ([name, value]) => [name, await map(value, `headers.${name}`)] as const,
    );
    mapped.headers = Object.fromEntries(await Promise.all(entries));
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
  mapCredentials(holder, async (value, field) => {
    if (!isSecretReference(value)) return secrets.save(tenant, `${owner}.${field}`, url, value);
    await secrets.reveal(tenant, value, url);
    return value;
  });

/** Returns the holder with its references replaced by the keys saved for `url`. */
export const reveal = <T extends Credentials>(secrets: Secrets, tenant: string, url: string, holder: T) =>
  mapCredentials(holder, (reference) => secrets.reveal(tenant, reference, url));
