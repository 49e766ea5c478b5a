import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { medians, note } from './figures.ts';
import type { Runner } from './runners/runner.ts';
import { startStandIn, type StandInOptions } from './stand-in/stand-in.ts';
import { scratchFolder, timed } from './timed.ts';

export interface Size extends StandInOptions {
  count: number;
  concurrency: number;
}

export const INSTANT: Size = { count: 2000, concurrency: 50 };

function storedBytes(folder: string): number {
  const data = join(folder, '.greenroom');
  const files = statSync(data, { throwIfNoEntry: false }) ? readdirSync(data) : [];
  return files.reduce((sum, file) => sum + statSync(join(data, file)).size, 0);
}

/** Has a tool play the conversations once, in a new folder. Unless all of them pass, there is no figure. */
export async function play(runner: Runner, { count, concurrency, ...options }: Size) {
  using standIn = await startStandIn(options);
  await using scratch = scratchFolder();
  const folder = scratch.path;
  const command = runner.prepare({ url: standIn.url, folder, count, concurrency });
  const { timing, refusedHosts } = await timed(folder, command);
  const passed = runner.passed(folder);
  if (passed !== count) throw new Error(`${runner.name} passed ${passed} of ${count} conversations.`);

  const { calls, refused, requestBytes, firstAt, lastAt } = standIn.traffic;
  note(`${runner.name}, ${count} conversations:`, { ...timing, ...(refusedHosts.length && { refusedHosts }) });
  return {
    ...timing,
    perSecond: count / timing.seconds,
    cpuMsEach: (1000 * timing.cpuSeconds) / count,
    callsEach: calls / count,
    requestKbEach: requestBytes / 1000 / count,
    storedKbEach: storedBytes(folder) / 1000 / count,
    callingSeconds: (lastAt - firstAt) / 1000,
    refused,
  };
}

export type Played = Awaited<ReturnType<typeof play>> & { tool: string };

const measured = new Map<string, Awaited<ReturnType<typeof play>>[]>();

/**
 * Each tool's medians. The tools take turns, so that a change in the machine's load meets all of them.
 * What an earlier workload has measured is not measured again.
 */
export async function sideBySide(runners: readonly Runner[], size: Size, rounds: number): Promise<Played[]> {
  const tools = runners.map((runner) => {
    const key = JSON.stringify([runner.name, size]);
    const results = measured.get(key) ?? [];
    measured.set(key, results);
    return { runner, results };
  });
  for (let round = 0; round < rounds; round++) {
    for (const { runner, results } of tools) results[round] ??= await play(runner, size);
  }
  return tools.map(({ runner, results }) => ({ tool: runner.name, ...medians(results) }));
}

export const columns = (rows: readonly Played[], ...names: (keyof Played)[]): object[] =>
  rows.map((row) => Object.fromEntries((['tool', ...names, 'load'] as const).map((name) => [name, row[name]])));
