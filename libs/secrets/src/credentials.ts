import { isSecretReference, referenceTo, type NewSecret, type Secrets } from './secrets.ts';

/** The fields of an agent or a model that hold secrets. */
export interface Credentials {
  apiKey?: string;
  headers?: Record<string, string>;
  oauth?: { tokenUrl: string; clientSecret: string };
  /** Added by `reveal`: the headers that refer to a secret which the user saved on purpose. */
  secretHeaders?: string[];
}

const headerField = (name: string) => `headers.${name}`;

async function mapCredentials<T extends Credentials>(
  holder: T,
  url: string,
  map: (value: string, field: string, url: string) => Promise<string>,
): Promise<T> {
  const mapped = { ...holder };
  if (holder.apiKey) mapped.apiKey = await map(holder.apiKey, 'apiKey', url);
  if (holder.headers) {
    const entries = Object.entries(holder.headers).map(
      async ([name, value]) => [name, await map(value, headerField(name), url)] as const,
    );
    mapped.headers = Object.fromEntries(await Promise.all(entries));
  }
  if (holder.oauth) {
    // An OAuth secret goes to the token endpoint and its token to the agent, so the secret is bound to both origins.
    const { clientSecret, tokenUrl } = holder.oauth;
    await map(clientSecret, 'clientSecret', url);
    mapped.oauth = { ...holder.oauth, clientSecret: await map(clientSecret, 'clientSecret', tokenUrl) };
  }
  return mapped;
}

export interface Concealed<T> {
  /** It has references in place of keys. */
  value: T;
  /** What those references stand for, not yet saved. */
  keys: NewSecret[];
}

/** Names the holder's keys for `url`, with names that start with `owner`, and saves none of them yet. */
export async function concealed<T extends Credentials>(
  secrets: Secrets,
  tenant: string,
  owner: string,
  url: string,
  holder: T,
): Promise<Concealed<T>> {
  const keys: NewSecret[] = [];
  const value = await mapCredentials(holder, url, async (key, field, address) => {
    if (isSecretReference(key)) {
      await secrets.reveal(tenant, key, address);
      return key;
    }
    keys.push({ name: `${owner}.${field}`, url: address, value: key });
    return referenceTo(`${owner}.${field}`);
  });
  return { value, keys };
}

/** Like `concealed`, and saves the keys at once. */
export async function conceal<T extends Credentials>(...given: Parameters<typeof concealed<T>>): Promise<T> {
  const [secrets, tenant] = given;
  const { value, keys } = await concealed(...given);
  await secrets.saveAll(tenant, keys);
  return value;
}

/** Returns the holder with its references replaced by the keys saved for `url`. */
export async function reveal<T extends Credentials>(
  secrets: Secrets,
  tenant: string,
  url: string,
  holder: T,
): Promise<T> {
  const revealed = await mapCredentials(holder, url, (reference, _, address) =>
    secrets.reveal(tenant, reference, address),
  );
  // A value that was written in the header itself has the name that `concealed` gave it.
  const secretHeaders = Object.entries(holder.headers ?? {}).flatMap(([name, reference]) =>
    reference.endsWith(`.${headerField(name)}`) ? [] : name,
  );
  return { ...revealed, secretHeaders };
}
