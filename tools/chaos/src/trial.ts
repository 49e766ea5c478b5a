import { setTimeout } from 'node:timers/promises';
import { SERVICE_NAMES } from '@greenroom/contracts';
import { Installation, type Mode } from '@greenroom/testing';
import { audit, type Findings } from './audit.ts';
import { AGENT_KINDS, Cast } from './cast.ts';
import { faultsFor, LEASE_MS, REPLICAS } from './faults.ts';
import { FeedReader } from './feed-reader.ts';
import type { Injected } from './promises.ts';
import { Random } from './random.ts';
import { brokenFeedReading } from './records.ts';
import { WatchedRun } from './watched-run.ts';

const RUN_SIZE = 100;
/** How long the runs may go without an event once the faults have stopped: longer than a worker waits for another. */
const STALL_MS = 180_000;

export interface Trial {
  mode: Mode;
  seed: string;
  /** The trial goes on until it has had at least this many of both. */
  faults: number;
  conversations: number;
}

export async function holdTrial(trial: Trial, say: (line: string) => void): Promise<Findings & { faults: number }> {
  const [cast, greenroom] = [await new Cast().start(), new Installation(trial.mode)];
  let feed: FeedReader | undefined;
  try {
    const replicas = Object.fromEntries(SERVICE_NAMES.map((service) => [service, REPLICAS]));
    await greenroom.open({ replicas, env: { GREENROOM_LEASE: `${LEASE_MS}ms` } });
    const { client } = await greenroom.serve();
    feed = new FeedReader(client);
    const { runs, faults } = await injectFaults(greenroom, cast, trial, say);
    await untilFinishedOrStalled(runs);
    const findings = await audit(greenroom, cast, runs, faults);
    const runIds = runs.map(({ id }) => id);
    if (runs.every((run) => run.isFinished)) findings.broken.push(...(await brokenFeedReading(client, feed, runIds)));
    say(`The feed's reader heard ${feed.heard.length} items of ${runs.length} runs.`);
    findings.broken.push(...crashes(greenroom));
    return { ...findings, faults: faults.length };
  } finally {
    feed?.stop();
    await Promise.all([greenroom.close(), cast.close()]);
  }
}

/** Keeps a run going against each kind of agent, so that every fault meets work. */
async function injectFaults(greenroom: Installation, cast: Cast, trial: Trial, say: (line: string) => void) {
  const { client } = await greenroom.serve();
  const random = new Random(trial.seed);
  const [runs, faults]: [WatchedRun[], Injected[]] = [[], []];
  for (const fault of faultsFor(trial.mode, random)) {
    if (faults.length >= trial.faults && runs.length * RUN_SIZE >= trial.conversations) break;
    await setTimeout(random.below(1500));
    for (const kind of AGENT_KINDS) {
      const latest = runs.findLast((run) => run.kind === kind);
      if (!latest || (await latest.isNearlyDone())) runs.push(await WatchedRun.start(client, cast, kind, RUN_SIZE));
    }
    const [crash] = crashes(greenroom);
    if (crash) throw new Error(crash);
    say(`${faults.length + 1}: ${fault.name}`);
    const from = Date.now();
    await fault.inject(greenroom, random);
    faults.push({ ...fault, from, until: Date.now() + 2 * LEASE_MS });
  }
  return { runs, faults };
}

async function untilFinishedOrStalled(runs: WatchedRun[]): Promise<void> {
  for (let told = 0, heardAt = Date.now(); Date.now() - heardAt < STALL_MS; await setTimeout(100)) {
    if (runs.every((run) => run.isFinished)) return;
    const total = runs.reduce((sum, run) => sum + run.told.length, 0);
    if (total > told) [told, heardAt] = [total, Date.now()];
  }
}

/** Every fault ends with all processes running, so one that is not has died by itself. */
function crashes(greenroom: Installation): string[] {
  const children = SERVICE_NAMES.flatMap((service) =>
    Array.from({ length: REPLICAS }, (_, replica) => greenroom.service(service, replica).child),
  );
  return [...new Set(children)].filter((child) => !child.isRunning).map((child) => `A service died:\n${child.stderr}`);
}
