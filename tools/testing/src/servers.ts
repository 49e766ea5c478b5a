import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Child } from './child.ts';
import { Daemon } from './daemon.ts';
import { eventually } from './eventually.ts';
import { freePort, removeFolder } from './scratch.ts';
import { serverBinary } from './server-binaries.ts';

const SMALL_MONGOD = [
  // A limit, not an allocation. One push of 20,000 scenarios must fit in it many times over.
  '--wiredTigerCacheSizeGB=1',
  '--oplogSize=128',
  '--nounixsocket',
  '--quiet',
  '--setParameter=diagnosticDataCollectionEnabled=false',
  '--setParameter=enableTestCommands=1',
];

/** A real NATS server and a one-member MongoDB replica set, on loopback, with their data in one folder. */
export class Servers {
  private constructor(
    private readonly folder: string,
    readonly nats: Daemon,
    readonly mongodb: Daemon,
    readonly natsUrl: string,
    readonly mongodbUrl: string,
  ) {}

  static async start(folder: string): Promise<Servers> {
    const [natsServer, mongod] = await Promise.all([serverBinary('nats-server'), serverBinary('mongod')]);
    const [natsPort, mongoPort] = [String(await freePort()), String(await freePort())];
    const dbPath = join(folder, 'mongodb');
    mkdirSync(dbPath, { recursive: true });
    const mongodbUrl = `mongodb://127.0.0.1:${mongoPort}/greenroom?directConnection=true`;

    const natsArgs = ['--addr', '127.0.0.1', '--port', natsPort, '--jetstream', '--store_dir', join(folder, 'nats')];
    const mongoArgs = ['--bind_ip', '127.0.0.1', '--port', mongoPort, '--dbpath', dbPath, '--replSet', 'greenroom'];
    const nats = new Daemon(
      () => new Child(natsServer, natsArgs),
      (child) => child.printed(/Server is ready/),
    );
    const mongodb = new Daemon(
      () => new Child(mongod, [...mongoArgs, ...SMALL_MONGOD]),
      (child) => child.printed(/Waiting for connections/).then(() => becomePrimary(mongodbUrl)),
    );
    const servers = new Servers(folder, nats, mongodb, `nats://127.0.0.1:${natsPort}`, mongodbUrl);
    try {
      await Promise.all([nats.start(), mongodb.start()]);
    } catch (error) {
      await servers.stop();
      throw error;
    }
    return servers;
  }

  /** Kills NATS, and starts it again with none of its streams, consumers or messages. */
  async wipeNats(): Promise<void> {
    await this.nats.kill();
    await removeFolder(join(this.folder, 'nats'));
    await this.nats.start();
  }

  /** Kills NATS, and starts it again with its consumers' positions but without its messages, as a power cut can. */
  async loseNatsMessages(): Promise<void> {
    await this.nats.kill();
    await removeFolder(join(this.folder, 'nats/jetstream/$G/streams/GREENROOM/msgs'));
    await this.nats.start();
  }

  /** Runs an administrative command on MongoDB, such as one that sets a fail point. */
  mongoCommand(command: object): Promise<Record<string, unknown>> {
    return adminCommand(this.mongodbUrl, command);
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await Promise.all([this.nats.kill(signal), this.mongodb.kill(signal)]);
  }
}

async function adminCommand(url: string, command: object): Promise<Record<string, unknown>> {
  const { default: mongoose } = await import('mongoose');
  const client = new mongoose.mongo.MongoClient(url);
  try {
    return await client.db('admin').command(command);
  } finally {
    await client.close();
  }
}

async function becomePrimary(url: string): Promise<void> {
  // Forcing the configuration lets a data folder come back on another port.
  const config = { _id: 'greenroom', version: 1, members: [{ _id: 0, host: new URL(url).host }] };
  await eventually(async () => {
    const hello = await adminCommand(url, { hello: 1 });
    if (hello.isWritablePrimary) return;
    if (!hello.setName) {
      await adminCommand(url, { replSetInitiate: config }).catch(() =>
        adminCommand(url, { replSetReconfig: config, force: true }),
      );
    }
    throw new Error(`MongoDB has not become primary: ${JSON.stringify(hello)}`);
  });
}
