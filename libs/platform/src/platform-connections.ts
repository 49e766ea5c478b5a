import { Injectable, Module } from '@nestjs/common';
import { EventLog } from '@greenroom/backend';
import { OPERATOR_TENANT, tenantStream } from '@greenroom/contracts';
import {
  hasField,
  isFor,
  ROUTE_FIELDS,
  routeOf,
  SAMPLING_PARAMETERS,
  withTenant,
  type Agent,
  type Connection,
  type Model,
} from '@greenroom/definitions';
import { chooseFrom, Refusal } from '@greenroom/errors';
import { Outbound, OutboundModule, type HttpClient } from '@greenroom/outbound';
import { reveal, Secrets, type Credentials } from '@greenroom/secrets';
import { CONNECTIONS, type Defined } from './definitions.ts';
import { reachOf } from './reach.ts';

/** A tenant's agent or model that names a connection. One with no `type` is a model. */
export type ConnectionUser = Partial<Pick<Agent, 'type'> & Pick<Model, 'connection' | 'model' | 'parameters'>>;

export interface OpenedConnection<T> {
  /** The tenant's agent or model, with the connection's address and its revealed keys. It must never be recorded. */
  target: T & Credentials;
  /** It reaches the connection's addresses for this tenant, private or not, and no others. */
  http: HttpClient;
  /** It reaches the OAuth token endpoint alone. */
  tokenHttp: HttpClient;
}

type Ids = (placeholder: string) => string;

const NO_ROUTE = Object.fromEntries(ROUTE_FIELDS.map((field) => [field, undefined]));
/** It would be read as a placeholder, climb a path, or be trimmed into another tenant's in a header. */
const UNSAFE_ID = /[{}]|\.\.|^[.\s]|\s$/;

const inAddress = (ids: Ids) => (address: string) => withTenant(address, (name) => encodeURIComponent(ids(name)));

/** Gives tenants the use of the operator's connections, without their keys or the range that they are in. */
@Injectable()
export class PlatformConnections {
  constructor(
    private readonly log: EventLog,
    private readonly secrets: Secrets,
    private readonly outbound: Outbound,
  ) {}

  /** It changes whenever the connection does, so that nothing which was opened before is used again. */
  async revisionOf({ connection }: ConnectionUser): Promise<number | undefined> {
    return connection === undefined ? undefined : (await CONNECTIONS.find(this.log, connection))?.revision;
  }

  /** The models that a tenant may name, without those that need an external id which it lacks. */
  async modelsOf(tenant: string, { models }: Connection): Promise<string[] | undefined> {
    if (!models) return undefined;
    const ids = await this.idsOf(tenant);
    const filled = await Promise.allSettled(models.map(async (model) => withTenant(model, ids)));
    return filled.flatMap((model) => (model.status === 'fulfilled' ? model.value : []));
  }

  /** Refuses a use that the operator has not allowed. */
  async check(tenant: string, user: ConnectionUser): Promise<Defined<Connection>> {
    const { connection: name = '', model = '', parameters = {} } = user;
    const refuse = (message: string) => new Refusal('invalid', message);
    const found = await CONNECTIONS.find(this.log, name);
    if (!found || !isFor(found.value, tenant)) {
      const names = (await CONNECTIONS.list(this.log, tenant)).map((one) => one.name);
      const advice = names.length ? chooseFrom(names, name) : 'Ask your operator for one.';
      throw refuse(`There is no connection \`${name}\`. ${advice}`);
    }
    const { type } = found.value;
    if (type !== (user.type && hasField(user.type, 'url') ? user.type : 'model'))
      throw refuse(`The connection \`${name}\` is for ${type === 'model' ? 'a model' : `an agent of type ${type}`}.`);
    const models = await this.modelsOf(tenant, found.value);
    if (models && !models.includes(model))
      throw refuse(`The connection \`${name}\` has no model \`${model}\`. ${chooseFrom(models, model)}`);
    const allowed = type === 'model' ? SAMPLING_PARAMETERS : [];
    const other = Object.keys(parameters).find((field) => !allowed.includes(field));
    if (other !== undefined)
      throw refuse(
        `The connection \`${name}\` takes no \`${other}\`${allowed.length ? `, only ${allowed.join(', ')}` : ''}.`,
      );
    return found;
  }

  /** Checks again, since the agent may have been saved long ago or have come in an export. */
  async open<T extends ConnectionUser>(tenant: string, user: T): Promise<OpenedConnection<T>> {
    const { name, value: connection } = await this.check(tenant, user);
    const address = (connection.url ?? connection.baseUrl)!;
    // Before anything of the tenant's is mixed in, which could refer to the operator's secrets.
    const revealed = await reveal(this.secrets, OPERATOR_TENANT, address, routeOf(connection)).catch((error) => {
      if (!(error instanceof Refusal) || error.kind !== 'invalid') throw error;
      throw new Refusal('invalid', `A key of the connection \`${name}\` is missing. Tell your operator.`);
    });
    const ids = await this.idsOf(tenant);
    const { inlineValues = {}, ...route } = revealed as typeof revealed & Credentials;
    const { url, baseUrl, session, poll, oauth } = route;
    const fill = inAddress(ids);
    const filled = withTenant(
      {
        ...route,
        url: url && fill(url),
        baseUrl: baseUrl && fill(baseUrl),
        session: session && { ...session, url: fill(session.url) },
        poll: poll && { ...poll, url: poll.url && fill(poll.url) },
        oauth: oauth && { ...oauth, tokenUrl: fill(oauth.tokenUrl) },
      },
      ids,
    );
    const hosts = [address, oauth?.tokenUrl].flatMap((one) => (one ? [new URL(one).host, new URL(one).hostname] : []));
    const target = {
      ...user,
      ...NO_ROUTE,
      ...filled,
      parameters: (user.parameters ?? filled.parameters) && { ...user.parameters, ...filled.parameters },
      // Under names that no `{{secret:NAME}}` can match, as a tenant could write one in a tool's description.
      inlineValues: Object.fromEntries(Object.entries(inlineValues).map(([key, value]) => [`{${key}}`, value])),
      privateTexts: hosts,
    };
    const open = this.outbound.for(OPERATOR_TENANT);
    const label = `the connection \`${name}\``;
    const tokenUrl = filled.oauth && new URL(filled.oauth.tokenUrl).href;
    return {
      target,
      http: open.confined(label, reachOf({ ...connection, ...route }, fill)),
      tokenHttp: open.confined(label, ({ href }) => href === tokenUrl),
    };
  }

  private async idsOf(tenant: string): Promise<Ids> {
    const externalId = await this.externalIdOf(tenant);
    return (placeholder) => {
      if (placeholder === 'tenant.id') return tenant;
      if (externalId !== undefined && !UNSAFE_ID.test(externalId)) return externalId;
      const why = externalId === undefined ? 'it has none' : 'its own is not safe in an address or a header';
      throw new Refusal('invalid', `The connection needs this tenant's external id, but ${why}. Tell your operator.`);
    };
  }

  private async externalIdOf(tenant: string): Promise<string | undefined> {
    for await (const page of this.log.pages(tenantStream(tenant)))
      for (const event of page) if (event.type === 'TenantIdentified') return event.data.externalId;
    return undefined;
  }
}

@Module({ imports: [OutboundModule], providers: [PlatformConnections], exports: [PlatformConnections] })
export class PlatformConnectionsModule {}
