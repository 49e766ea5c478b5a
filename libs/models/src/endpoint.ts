import { OPERATOR_TENANT, type UsedModel } from '@greenroom/contracts';
import { SAMPLING_PARAMETERS, type Model } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { inlineNamesIn, type Credentials } from '@greenroom/secrets';
import type { Settings } from '@greenroom/settings';

type Operator = Pick<Settings, 'OPENAI_BASE_URL' | 'GREENROOM_MODEL'>;

const KEY_HEADER = /^(authorization|(x-(goog-)?)?api-key)$/i;

/** Adds `path` to an API's address, keeping a query such as Azure's `api-version`. */
export function apiUrl(baseUrl: string, path: string): URL {
  const url = URL.parse(baseUrl);
  if (!url) throw new Refusal('invalid', 'The baseUrl is not an address. Write it like https://api.openai.com/v1.');
  const base = url.pathname.replace(/\/$/, '');
  url.pathname = base.endsWith(path) ? base : base + path;
  return url;
}

/** The headers of a JSON request, for revealed credentials. A header that the user wrote wins over `apiKey`. */
export function requestHeaders({ apiKey, headers = {} }: Credentials): Record<string, string> {
  return {
    'content-type': 'application/json',
    'user-agent': 'greenroom',
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

const hasOwnKey = ({ apiKey, headers = {} }: UsedModel): boolean =>
  Boolean(apiKey) || Object.keys(headers).some((name) => KEY_HEADER.test(name));

const isSameApi = (one: string, other: string): boolean => apiUrl(one, '/').href === apiUrl(other, '/').href;

/**
 * What `usesOperatorAccount` decided, from a model whose secrets are not revealed. A secret in the address could spell
 * the operator's, so then the origin is enough.
 */
export function isBilledToOperator(model: UsedModel, { OPENAI_BASE_URL }: Operator): boolean {
  const { baseUrl = OPENAI_BASE_URL } = model;
  if (hasOwnKey(model) || !URL.canParse(baseUrl) || !URL.canParse(OPENAI_BASE_URL)) return false;
  return inlineNamesIn(baseUrl).length
    ? new URL(baseUrl).origin === new URL(OPENAI_BASE_URL).origin
    : isSameApi(baseUrl, OPENAI_BASE_URL);
}

/** Whether the model runs on the operator's address and key. Refuses a tenant who asks more of them than is offered. */
export function usesOperatorAccount(tenant: string, model: Model, operator: Operator): boolean {
  const { baseUrl = operator.OPENAI_BASE_URL, headers = {}, parameters = {} } = model;
  const headerNames = Object.keys(headers);
  if (hasOwnKey(model) || !isSameApi(baseUrl, operator.OPENAI_BASE_URL)) return false;
  if (tenant === OPERATOR_TENANT) return true;
  if (model.model === operator.GREENROOM_MODEL && headerNames.length === 0) {
    const other = Object.keys(parameters).find((name) => !SAMPLING_PARAMETERS.includes(name));
    if (other === undefined) return true;
    throw new Refusal('invalid', `This server's model takes no \`${other}\`, only ${SAMPLING_PARAMETERS.join(', ')}.`);
  }
  const offer = operator.GREENROOM_MODEL ? `only ${operator.GREENROOM_MODEL}, with no extra headers` : 'no model';
  throw new Refusal('invalid', `This server offers ${offer}. Give ${model.model} its own baseUrl and apiKey.`);
}
