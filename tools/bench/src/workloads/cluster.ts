import { existsSync, readFileSync } from 'node:fs';
import mongoose from 'mongoose';
import type { Cluster, Daemon } from '@greenroom/testing';
import { CALLS } from '../conversation.ts';
import { medians, note } from '../figures.ts';
import { installed } from '../installed.ts';
import { INSTANT, play, sideBySide } from '../play.ts';
import { PEERS } from '../runners/peers.ts';
import { atLeast, type Workload } from '../workload.ts';

const MS_PER_TICK = 10;

/** Only Linux tells another process's CPU time this finely. */
function cpuMsOf({ child }: Daemon): number {
  const file = `/proc/${child.pid}/stat`;
  if (!existsSync(file)) return NaN;
  const [user, system] = readFileSync(file, 'utf8').split(') ')[1]!.split(' ').slice(11);
  return (Number(user) + Number(system)) * MS_PER_TICK;
}

/** Starts to count. The result gives each process's CPU milliseconds since, per conversation. */
function meterCpu({ servers, processes }: Cluster): (conversations: number) => Record<string, number> {
  const all = [
    ...processes,
    { service: 'MongoDB', process: servers.mongodb },
    { service: 'NATS', process: servers.nats },
  ];
  const meters = all.map((one) => ({ ...one, before: cpuMsOf(one.process) }));
  return (conversations) =>
    Object.fromEntries(meters.map((one) => [one.service, (cpuMsOf(one.process) - one.before) / conversations]));
}

async function storedKb({ servers }: Cluster, conversations: number) {
  await servers.mongoCommand({ fsync: 1 });
  await using client = new mongoose.mongo.MongoClient(servers.mongodbUrl);
  const { dataSize, totalSize } = (await client.db().stats()) as { dataSize: number; totalSize: number };
  return { dataKbEach: dataSize / 1000 / conversations, diskKbEach: totalSize / 1000 / conversations };
}

/** The first round meets processes that have only just started, and counts like any other. */
export const cluster: Workload = async (rounds) => {
  const [scenario] = await sideBySide(PEERS.slice(0, 1), INSTANT, rounds);
  await using greenroom = await installed('cluster');
  const { cluster } = greenroom.installation;
  const [speeds, cpu] = [[] as { perSecond: number; load: number }[], [] as Record<string, number>[]];
  while (speeds.length < rounds) {
    const spent = meterCpu(cluster);
    const { perSecond, load, cpuMsEach } = await play(greenroom.runner('Greenroom cluster'), INSTANT);
    speeds.push({ perSecond, load });
    cpu.push({ ...spent(INSTANT.count), CLI: cpuMsEach });
    note('  CPU ms per conversation:', cpu.at(-1)!);
  }
  const speed = medians(speeds);
  return {
    rows: [
      { ...speed, firstPerSecond: speeds[0]!.perSecond, ...(await storedKb(cluster, rounds * INSTANT.count)) },
      ...Object.entries(medians(cpu)).map(([process, cpuMsEach]) => ({ process, cpuMsEach })),
    ],
    targets: atLeast(2, "times Scenario's throughput", scenario && speed.perSecond / scenario.perSecond),
  };
};

/** A hundred conversations at once for each replica, and then one replica with the load of four. */
const REPLICAS = [
  [1, 100],
  [2, 200],
  [4, 400],
  [1, 400],
] as const;
const WAVES = 3;
const LATENCY_MS = 200;

export const replicas: Workload = async (rounds) => {
  const rows = [];
  for (const [simulators, concurrency] of REPLICAS) {
    await using greenroom = await installed('cluster', { replicas: { simulator: simulators } });
    const runner = greenroom.runner(`Greenroom, ${simulators} simulators, ${concurrency} at once`);
    const size = { count: WAVES * concurrency, concurrency, latencyMs: LATENCY_MS };
    const { perSecond, load } = (await sideBySide([runner], size, rounds))[0]!;
    rows.push({ simulators, concurrency, perSecond, ideal: (1000 * concurrency) / (CALLS * LATENCY_MS), load });
  }
  return { rows, targets: [] };
};
