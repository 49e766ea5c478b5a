import { isDeepStrictEqual } from 'node:util';
import { Body, Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { EventLog } from '@greenroom/backend';
import { connectionStream, OPERATOR_TENANT, type Caller } from '@greenroom/contracts';
import { Connection, CONNECTION_TYPES } from '@greenroom/definitions';
import { broken, refuseIfAny } from '@greenroom/errors';
import { CONNECTIONS, PlatformConnections, type Defined } from '@greenroom/platform';
import { concealed, ownerName, secretNamesIn, Secrets } from '@greenroom/secrets';
import { appendLast } from '@greenroom/service-kit';
import { Nested, OneOf, Text, Whole } from '@greenroom/validation';
import { Access, CurrentCaller } from '../access/access.ts';
import { validName } from './names.ts';

class SavedConnection {
  @Text()
  name!: string;

  @Whole()
  revision!: number;

  @Nested(() => Connection, { about: 'With references in place of its keys, so it can be sent back as it is.' })
  connection!: Connection;
}

class SavedConnections {
  @Nested(() => SavedConnection, { list: true })
  items!: SavedConnection[];
}

/** All that a tenant learns of a connection. */
class OfferedConnection {
  @Text({ about: "What to write as an agent's or a model's `connection`." })
  name!: string;

  @OneOf(CONNECTION_TYPES)
  type!: Connection['type'];

  @Text({ optional: true })
  description?: string;

  @Text({ optional: true, list: true })
  models?: string[];
}

class OfferedConnections {
  @Nested(() => OfferedConnection, { list: true })
  items!: OfferedConnection[];
}

const view = ({ name, revision, value }: Defined<Connection>): SavedConnection => ({
  name,
  revision,
  connection: value,
});

/** How the names of a connection's own secrets begin. A connection's name has no dot. */
const secretPrefix = (name: string) => `connection.${name}.`;

@Controller('v1')
export class ConnectionsController {
  constructor(
    private readonly log: EventLog,
    private readonly secrets: Secrets,
    private readonly connections: PlatformConnections,
  ) {}

  @Get('connections')
  @Access('read')
  @ApiOkResponse({ type: OfferedConnections })
  async listConnections(@CurrentCaller() { tenant }: Caller): Promise<OfferedConnections> {
    const items = (await CONNECTIONS.list(this.log, tenant)).map(async ({ name, value }) => {
      const { type, description } = value;
      return { name, type, description, models: await this.connections.modelsOf(tenant, value) };
    });
    return { items: await Promise.all(items) };
  }

  @Get('platform/connections')
  @Access('operator')
  @ApiOkResponse({ type: SavedConnections })
  async listPlatformConnections(): Promise<SavedConnections> {
    return { items: (await CONNECTIONS.list(this.log)).map(view) };
  }

  @Get('platform/connections/:connectionName')
  @Access('operator')
  @ApiOkResponse({ type: SavedConnection })
  async getPlatformConnection(@Param('connectionName') name: string): Promise<SavedConnection> {
    return view(await CONNECTIONS.get(this.log, name));
  }

  @Put('platform/connections/:connectionName')
  @Access('operator')
  @ApiOkResponse({ type: SavedConnection })
  async savePlatformConnection(
    @CurrentCaller() caller: Caller,
    @Param('connectionName') name: string,
    @Body() given: Connection,
  ): Promise<SavedConnection> {
    const owner = ownerName(this.secrets, OPERATOR_TENANT, `${secretPrefix(validName(name))}key`, given);
    const address = (given.url ?? given.baseUrl)!;
    const { value: connection, keys } = await concealed(this.secrets, OPERATOR_TENANT, owner, address, given);
    const inParameters = 'A tenant can read the requests that are sent to a model. Put the key in a header.';
    refuseIfAny(
      broken([secretNamesIn(connection.parameters ?? {}).length, 'incompatible', 'parameters', inParameters]),
    );

    await this.secrets.saveAll(OPERATOR_TENANT, keys);
    const held = await CONNECTIONS.find(this.log, name);
    if (held && isDeepStrictEqual(held.value, connection)) return view(held);
    const saved = { type: 'ConnectionSaved', data: { connection } } as const;
    const { version } = await appendLast(this.log, connectionStream(name), saved, caller);
    await this.forgetReplacedKeys(name, version);
    return { name, revision: version, connection };
  }

  @Delete('platform/connections/:connectionName')
  @Access('operator')
  @HttpCode(204)
  @ApiNoContentResponse()
  async deletePlatformConnection(@CurrentCaller() caller: Caller, @Param('connectionName') name: string) {
    await CONNECTIONS.get(this.log, name);
    await appendLast(this.log, connectionStream(name), { type: 'ConnectionRemoved', data: {} }, caller);
    await this.secrets.forget(OPERATOR_TENANT, secretPrefix(name));
  }

  /** The revision before this one keeps its keys, since a conversation may be opening it at this moment. */
  private async forgetReplacedKeys(name: string, revision: number): Promise<void> {
    if (revision < 3) return;
    const [old, ...later] = await this.log.read(connectionStream(name), { after: revision - 3, limit: 100 });
    const inUse = secretNamesIn(later.map(({ data }) => data));
    const replaced = secretNamesIn(old!.data).filter(
      (key) => key.startsWith(secretPrefix(name)) && !inUse.includes(key),
    );
    await Promise.all(replaced.map((key) => this.secrets.forget(OPERATOR_TENANT, `${key} `)));
  }
}
