import { SERVICE_NAMES, type ServiceName } from '@greenroom/contracts';
import type { Environment } from './child.ts';
import { ServeProcess } from './greenroom-process.ts';
import { freePort } from './scratch.ts';
import { Servers } from './servers.ts';

export interface ClusterOptions {
  /** Given to every service. */
  env: Environment;
  /** How many processes run each service. Default: one. */
  replicas?: Partial<Record<ServiceName, number>>;
  /** The first gateway's port. Default: a free one. */
  port?: number;
}

/** NATS, MongoDB and the six services, each a process of its own. */
export class Cluster {
  readonly processes: { service: ServiceName; process: ServeProcess }[] = [];

  /** What each service is started with. */
  readonly env: Environment = {};

  private constructor(readonly servers: Servers) {}

  static async start(folder: string, { env: given, replicas = {}, port }: ClusterOptions): Promise<Cluster> {
    const cluster = new Cluster(await Servers.start(folder));
    const { natsUrl, mongodbUrl } = cluster.servers;
    const firstPort = port ?? (await freePort());
    const env = Object.assign(cluster.env, {
      GREENROOM_NATS_URL: natsUrl,
      GREENROOM_MONGODB_URL: mongodbUrl,
      GREENROOM_PUBLIC_URL: `http://127.0.0.1:${firstPort}`,
      ...given,
    });
    for (const service of SERVICE_NAMES) {
      for (let replica = 0; replica < (replicas[service] ?? 1); replica++) {
        const ownPort = service === 'gateway' && replica === 0 ? firstPort : await freePort();
        const process = new ServeProcess(ownPort, ['--service', service], { cwd: folder, env });
        cluster.processes.push({ service, process });
      }
    }
    try {
      await Promise.all(cluster.processes.map(({ process }) => process.start()));
    } catch (error) {
      await cluster.stop();
      throw error;
    }
    return cluster;
  }

  service(name: ServiceName, replica = 0): ServeProcess {
    const found = this.processes.filter(({ service }) => service === name)[replica];
    if (!found) throw new Error(`The cluster has no replica ${replica} of ${name}.`);
    return found.process;
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await Promise.all(this.processes.map(({ process }) => process.kill(signal)));
    await this.servers.stop(signal);
  }
}
