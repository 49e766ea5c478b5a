// What the operator defines once, for many tenants: connections and libraries of criteria.
import { broken, repeated, within, type Problem } from '@greenroom/errors';
import { placeholdersIn, replacePlaceholders, mapTexts, type JsonObject } from '@greenroom/json';
import { Anything, Duration, HttpHeaders, Mapping, Nested, OneOf, Satisfies, Text, Url } from '@greenroom/validation';
import { connectionProblems } from './agent-connection.ts';
import { OAuthClient, Polling, ReplyPaths, SessionRequest, TurnRequest } from './agent-http.ts';
import { Agent } from './agent.ts';
import { Criterion, problemsThroughout } from './criterion.ts';
import { criterionIdBase, withIds } from './ids.ts';
import { Price } from './model.ts';
import { asStored } from './placeholders.ts';
import type { SavedCriterion } from './plan.ts';

export const CONNECTION_TYPES = ['model', 'http', 'a2a', 'ag-ui', 'ai-sdk'] as const;
const TENANT_PLACEHOLDERS = ['tenant.id', 'tenant.externalId'];

const MAX_TENANTS = 10_000;

/** What the operator gives to some tenants, or to all. */
export class ForTenants {
  @Satisfies(
    (value) =>
      value === 'all' ||
      (Array.isArray(value) && value.length <= MAX_TENANTS && value.every((id) => typeof id === 'string')),
    `Give \`all\`, or a list of up to ${MAX_TENANTS} tenants' ids.`,
  )
  @Anything({ about: "`all`, later ones too, or a list of tenants' ids." }, [
    { type: 'string', enum: ['all'] },
    { type: 'array', items: { type: 'string' } },
  ])
  tenants!: 'all' | string[];

  @Text({ optional: true, maxLength: 2000, about: 'Tenants can read it.' })
  description?: string;
}

export const isFor = ({ tenants }: ForTenants, tenant: string): boolean =>
  tenants === 'all' || tenants.includes(tenant);

/** How an agent or a model is reached. Its texts may hold `{{tenant.id}}` and `{{tenant.externalId}}`. */
export class Connection extends ForTenants {
  @OneOf(CONNECTION_TYPES, { about: '`model` is an OpenAI-compatible API, for an agent, a customer or a judge.' })
  type!: (typeof CONNECTION_TYPES)[number];

  @Url({ optional: true, orSocket: true, about: 'The address of an `http`, `a2a`, `ag-ui` or `ai-sdk` agent.' })
  url?: string;

  @Url({ optional: true, about: "A model API's address, up to `/chat/completions` or `/responses`." })
  baseUrl?: string;

  @Text({ optional: true, list: true, about: 'The models that a tenant may name.' })
  models?: string[];

  @Text({ optional: true, about: "A key, or `secret:NAME` of the operator's own tenant. It is never shown again." })
  apiKey?: string;

  @HttpHeaders({ optional: true, about: 'Extra request headers. Their values are stored as secrets.' })
  headers?: Record<string, string>;

  @Nested(() => OAuthClient, { optional: true })
  oauth?: OAuthClient;

  @Mapping({ optional: true, about: "Extra request fields, which win over a tenant's. Tenants can read a model's." })
  parameters?: JsonObject;

  @Nested(() => TurnRequest, { optional: true })
  request?: TurnRequest;

  @Nested(() => ReplyPaths, { optional: true })
  reply?: ReplyPaths;

  @Nested(() => SessionRequest, { optional: true })
  session?: SessionRequest;

  @Nested(() => Polling, { optional: true })
  poll?: Polling;

  @Duration({ optional: true, about: "The silence that ends a WebSocket agent's turn, if no event does. Default: 1s." })
  quietFor?: string;

  @Nested(() => Price, { optional: true, about: "What its tokens are billed at. Default: each model's listed price." })
  price?: Price;

  static check(connection: Connection): Problem[] {
    const { type, models } = connection;
    const problems = [...hostProblems(connection), ...pathProblems(connection), ...misspeltTenants(connection)];
    if (problems.length) return problems;
    // Any tenant's agent on this connection has these fields, so an agent's rules apply to them.
    const own = type === 'model' ? { type: 'openai-chat', model: 'any' } : { type };
    const mocked = type === 'ai-sdk' ? {} : { toolsMocked: false };
    const agent = { name: 'any', ...own, ...mocked, ...withTenant(routeOf(connection), () => 'any') } as Agent;
    return [
      ...broken(
        [type === 'model' && !models?.length, 'required', 'models', 'List the models that a tenant may name.'],
        [type !== 'model' && models, 'incompatible', 'models', 'Only a `model` connection has these. Remove it.'],
      ),
      ...Agent.check(agent),
      ...connectionProblems(agent),
    ];
  }
}

/** The fields that a connection gives an agent or a model. */
export const routeOf = ({ tenants: _t, description: _d, type: _type, models: _m, price: _p, ...route }: Connection) =>
  route;

/** Fills the tenant's placeholders in each text of a value, and leaves all others. */
export const withTenant = <T>(value: T, idOf: (placeholder: string) => string): T =>
  mapTexts(value, (text) =>
    replacePlaceholders(text, (name) => (TENANT_PLACEHOLDERS.includes(name) ? idOf(name) : undefined)),
  );

export const namesTenant = (text: string): boolean =>
  placeholdersIn(text).some((name) => TENANT_PLACEHOLDERS.includes(name));

/** An address's path as it is written, with its placeholders. */
export const writtenPathOf = (address: string): string => address.replace(/^\w+:\/\/[^/?#]*|[?#].*$/gs, '');

function addressesOf({ url, baseUrl, session, poll, oauth }: Connection): [string, Problem['path']][] {
  const all: [string | undefined, Problem['path']][] = [
    [url, ['url']],
    [baseUrl, ['baseUrl']],
    [session?.url, ['session', 'url']],
    [poll?.url, ['poll', 'url']],
    [oauth?.tokenUrl, ['oauth', 'tokenUrl']],
  ];
  return all.filter((entry): entry is [string, Problem['path']] => entry[0] !== undefined);
}

function* hostProblems(connection: Connection): Generator<Problem> {
  const message = 'A placeholder may stand in the path or the query, but not in the host.';
  for (const [address, path] of addressesOf(connection))
    if (new URL(address).host.includes('{{')) yield { code: 'invalid_value', path, message };
}

/** A tenant writes these values, so they may choose only among what lies under that tenant's own path. */
function* pathProblems(connection: Connection): Generator<Problem> {
  for (const [address, path] of addressesOf(connection)) {
    const segments = writtenPathOf(address).split('/');
    const written = placeholdersIn(segments.slice(0, segments.findLastIndex(namesTenant) + 1 || undefined).join('/'));
    const name = written.find((one) => /^(context|messages?|history)\b/.test(one));
    if (!name) continue;
    const message = `A tenant chooses \`{{${name}}}\`, and so could choose the path. Put it in the query, or in a segment after {{tenant.id}} or {{tenant.externalId}}.`;
    yield { code: 'invalid_value', path, message };
  }
}

function* misspeltTenants(connection: Connection): Generator<Problem> {
  for (const [field, value] of Object.entries(connection)) {
    const names = placeholdersIn(JSON.stringify(value));
    const name = names.find((one) => /^tenant/i.test(one) && !TENANT_PLACEHOLDERS.includes(one));
    const message = `There is no placeholder \`{{${name}}}\`. Use {{tenant.id}} or {{tenant.externalId}}.`;
    if (name) yield { code: 'unknown_name', path: [field], message };
  }
}

const MAX_LIBRARY_CRITERIA = 100;
/** With the prefix and the library's name, it fits the length of a criterion's id. */
const LONGEST_OWN_ID = 56;

/** How the id of each criterion from a library begins. */
export const PLATFORM_PREFIX = 'platform:';

export const isPlatformCriterion = ({ id }: { id: string }): boolean => id.startsWith(PLATFORM_PREFIX);

/** Criteria that apply to every scenario of these tenants. */
export class CriteriaLibrary extends ForTenants {
  @Nested(() => Criterion, { list: true })
  criteria!: Criterion[];

  static check({ criteria }: CriteriaLibrary): Problem[] {
    const tooMany = `A library holds at most ${MAX_LIBRARY_CRITERIA} criteria.`;
    return [
      ...broken([criteria.length > MAX_LIBRARY_CRITERIA, 'limit_exceeded', 'criteria', tooMany]),
      ...repeated('criteria', criteria, 'id'),
      ...criteria.flatMap((criterion, index) => within(['criteria', index], libraryProblems(criterion))),
    ];
  }
}

const libraryProblems = (criterion: Criterion): Problem[] => [
  ...broken(
    [Number(criterion.id?.length) > LONGEST_OWN_ID, 'invalid_value', 'id', `Use at most ${LONGEST_OWN_ID} characters.`],
    [
      placeholdersIn(JSON.stringify(criterion)).some((name) => /^(facts|case)[.[]/.test(name)),
      'incompatible',
      undefined,
      "A library applies to every scenario, so it cannot use one scenario's facts or cases.",
    ],
  ),
  ...problemsThroughout(criterion, (part) => {
    const field = (['state', 'endsLike', 'check'] as const).find((check) => part[check]);
    return broken([field, 'incompatible', field, "A library applies to every suite, so it cannot read one's world."]);
  }),
];

/** A library's criteria as a plan takes them. */
export const criteriaOfLibrary = (name: string, { criteria }: CriteriaLibrary): SavedCriterion[] =>
  withIds(criteria, criterionIdBase).map(({ id, ...criterion }) =>
    asStored<SavedCriterion>({ id: `${PLATFORM_PREFIX}${name}:${id}`, ...criterion }),
  );
