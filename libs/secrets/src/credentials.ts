import { createHmac, randomUUID } from 'node:crypto';
import {
  inlineNamesIn,
  inlineReference,
  keysInQuery,
  withInlineValues,
  withoutInlineSecrets,
  type Variables,
} from './inline-secrets.ts';
import { isCredential } from './secret-values.ts';
import { isSecretReference, referenceTo, type NewSecret, type Secrets } from './secrets.ts';

/** The fields of an agent or a model that hold secrets. */
export interface Credentials {
  apiKey?: string;
  headers?: Record<string, string>;
  oauth?: { tokenUrl: string; clientSecret: string };
  url?: string;
  baseUrl?: string;
  request?: object;
  session?: object;
  poll?: object;
  parameters?: object;
  variables?: Variables;
  /** Added by `reveal`: the headers that refer to a secret which the user saved on purpose. */
  secretHeaders?: string[];
  /** Added by `reveal`: the value of each `{{secret:NAME}}`, by name. */
  inlineValues?: Record<string, string>;
  /** No secrets, but kept out of error messages: the hosts of one of the operator's connections. */
  privateTexts?: string[];
}

const INLINE_FIELDS = ['url', 'baseUrl', 'request', 'session', 'poll', 'parameters'] as const;
const NAME_OF_A_VALUE = /\.value-[\da-f]{12}$/;
/** `grade.judge` is from earlier releases. A crash may leave a temporary one behind. */
const GENERATED_NAME = /^((agent|customer|judge|sandbox)-[\da-f]{12}|temporary-[\da-f-]{36}|grade\.judge)\./;

/** Whether Greenroom named the secret as it took it out of an agent or a model. */
export const isGeneratedName = (name: string): boolean => GENERATED_NAME.test(name);

/** The names of the secrets that a JSON value refers to, in either way. */
export const secretNamesIn = (value: unknown): string[] =>
  [...JSON.stringify(value).matchAll(/"secret:((?:[^"\\]|\\.)+)"/g)]
    .map(([, name]) => name!)
    .concat(inlineNamesIn(value));

const fingerprintOf = (secrets: Secrets, values: unknown[]): string =>
  createHmac('sha256', secrets.keyFor('secret names')).update(JSON.stringify(values)).digest('hex').slice(0, 12);

/**
 * A key or header can decide which agent answers, so a secret's name includes a fingerprint of the values. A new key
 * is then a new secret, and earlier versions and running conversations keep the old one.
 */
export const ownerName = (secrets: Secrets, tenant: string, role: string, holder: Credentials): string =>
  `${role}-${fingerprintOf(secrets, [tenant, holder.apiKey, holder.headers, holder.oauth])}`;

/** Maps each field that may hold inline secrets, with the address that it is sent to. */
async function mapInlineFields<T extends Credentials>(
  holder: T,
  url: string,
  map: <Value>(value: Value, url: string) => Promise<Value>,
): Promise<T> {
  const mapped = { ...holder };
  for (const field of INLINE_FIELDS) {
    if (holder[field]) Object.assign(mapped, { [field]: await map(holder[field], url) });
  }
  const { oauth } = holder;
  if (oauth) mapped.oauth = { ...oauth, tokenUrl: await map(oauth.tokenUrl, oauth.tokenUrl) };
  return mapped;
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
  const { variables = {}, ...written } = holder;
  const withReferences = await mapInlineFields(written as T, url, async (field, address) => {
    for (const name of inlineNamesIn(field)) await secrets.reveal(tenant, referenceTo(name), address);
    return withoutInlineSecrets(field, variables, (secret, kind) => {
      const name = `${owner}.${kind}-${fingerprintOf(secrets, [tenant, secret])}`;
      keys.push({ name, url: address, value: secret });
      return inlineReference(name);
    });
  });
  const value = await mapCredentials(withReferences, url, async (key, field, address) => {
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

/** For a request that stores nothing: the holder's keys are secrets only for as long as `use` takes. */
export async function concealTemporarily<T extends Credentials, Result>(
  secrets: Secrets,
  tenant: string,
  url: string,
  holder: T,
  use: (holder: T) => Promise<Result>,
): Promise<Result> {
  const owner = `temporary-${randomUUID()}`;
  const { value, keys } = await concealed(secrets, tenant, owner, url, holder);
  try {
    await secrets.saveAll(tenant, keys);
    return await use(value);
  } finally {
    if (keys.length) await secrets.forget(tenant, owner);
  }
}

/**
 * Returns the holder with its references replaced by the keys saved for `url`. Those in `parameters` stay, since a
 * request to a model is recorded: they are filled in from `inlineValues` as it is sent.
 */
export async function reveal<T extends Credentials>(
  secrets: Secrets,
  tenant: string,
  url: string,
  holder: T,
): Promise<T> {
  const inlineValues: Record<string, string> = {};
  const filled = await mapInlineFields(holder, url, async (field, address) => {
    for (const name of inlineNamesIn(field))
      inlineValues[name] = await secrets.reveal(tenant, referenceTo(name), address);
    return field === holder.parameters ? field : withInlineValues(field, inlineValues);
  });
  const revealed = await mapCredentials(filled, url, (reference, _, address) =>
    secrets.reveal(tenant, reference, address),
  );
  // A value that was written in the header itself has the name that `concealed` gave it.
  const secretHeaders = Object.entries(holder.headers ?? {}).flatMap(([name, reference]) =>
    reference.endsWith(`.${headerField(name)}`) ? [] : name,
  );
  return { ...revealed, secretHeaders, inlineValues };
}

/** The values of revealed credentials that must never be recorded. */
export function secretValuesOf(revealed: Credentials): string[] {
  const { apiKey, oauth, headers = {}, secretHeaders = [], inlineValues = {}, url, baseUrl } = revealed;
  const inHeaders = Object.entries(headers).flatMap(([name, value]) =>
    secretHeaders.includes(name) || isCredential(name, value) ? value : [],
  );
  const inline = Object.entries(inlineValues).flatMap(([name, value]) => (NAME_OF_A_VALUE.test(name) ? [] : value));
  // The operator's own address is never saved, and neither were the keys in an earlier release's.
  const inAddress = keysInQuery(url ?? baseUrl ?? '');
  return [apiKey, oauth?.clientSecret, ...inHeaders, ...inline, ...inAddress].filter((value) => value !== undefined);
}
