import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import type { ServiceName } from '@greenroom/contracts';
import type { Daemon, Installation, Mode } from '@greenroom/testing';
import type { Random } from './random.ts';

export const LEASE_MS = 2000;
export const REPLICAS = 2;
const WORKERS: ServiceName[] = ['run-orchestrator', 'simulator', 'evaluator', 'results-projection'];
const DISK_FULL_EXIT = 3;

export interface Fault {
  name: string;
  /** It can leave two live workers with one attempt, and the slower may then make a call that the other has passed. */
  splitsWork?: boolean;
  /** Resolves once everything is running again. */
  inject(greenroom: Installation, random: Random): Promise<void>;
}

async function killAndStart(daemon: Daemon, random: Random): Promise<void> {
  await daemon.kill();
  await setTimeout(random.below(500));
  await daemon.start();
}

const kill = (service: ServiceName): Fault => ({
  name: `kill ${service}`,
  inject: (greenroom, random) => killAndStart(greenroom.service(service, random.below(REPLICAS)), random),
});

const pause = (service: ServiceName): Fault => ({
  name: `pause ${service} past its lease`,
  splitsWork: true,
  async inject(greenroom, random) {
    const { child } = greenroom.service(service, random.below(REPLICAS));
    child.signal('SIGSTOP');
    await setTimeout(LEASE_MS + 300 + random.below(1000));
    child.signal('SIGCONT');
  },
});

const TIMED_OUT = {
  failCommands: ['insert', 'update', 'commitTransaction'],
  writeConcernError: { code: 64, errmsg: 'waiting for replication timed out', errInfo: { wtimeout: true } },
};

export const FAULTS: Record<Mode, Fault[]> = {
  cluster: [
    ...[...WORKERS, 'gateway' as const, 'test-catalog' as const].map(kill),
    ...WORKERS.map(pause),
    { name: 'kill MongoDB', inject: ({ cluster }, random) => killAndStart(cluster.servers.mongodb, random) },
    {
      name: 'kill NATS',
      splitsWork: true,
      inject: ({ cluster }, random) => killAndStart(cluster.servers.nats, random),
    },
    { name: 'wipe NATS', splitsWork: true, inject: ({ cluster }) => cluster.servers.wipeNats() },
    {
      name: 'time out writes that succeed',
      async inject({ cluster }, random) {
        const mode = { times: 5 + random.below(20) };
        await cluster.servers.mongoCommand({ configureFailPoint: 'failCommand', mode, data: TIMED_OUT });
      },
    },
  ],
  embedded: [
    { name: 'kill the process', inject: (greenroom, random) => killAndStart(greenroom.service('gateway'), random) },
    {
      name: 'fill the disk',
      // A limit of one byte on its files fails the process's writes as a full disk does, and needs no privilege.
      async inject(greenroom) {
        const [{ client }, server] = [await greenroom.serve(), greenroom.service('gateway')];
        execFileSync('prlimit', ['--fsize=1', `--pid=${server.child.pid}`]);
        // Should the runs have just ended, this is the write that fails.
        const [write] = await Promise.allSettled([client.POST('/v1/tenants', { body: { name: 'Lost' } })]);
        if (write.status === 'fulfilled') throw new Error('With a full disk the server acknowledged a write.');
        const { code, stderr } = await server.child.exited;
        if (code !== DISK_FULL_EXIT || !stderr.includes('cannot write'))
          throw new Error(`With a full disk the server ended with code ${code}:\n${stderr}`);
        await server.start();
      },
    },
  ],
};

/** Every fault once in a shuffled order, again and again, so that even a short trial meets them all. */
export function* faultsFor(mode: Mode, random: Random): Generator<Fault, never> {
  for (;;) yield* random.shuffled(FAULTS[mode]);
}
