import { existsSync, readFileSync, rmSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { Child, removeFolder, ROOT, tempFolder, type Environment } from '@greenroom/testing';

export const BENCH = join(ROOT, 'tools', 'bench');

export interface Command {
  /** Node's arguments. */
  args: string[];
  env?: Environment;
  /** Default: 0. */
  exitCode?: number;
}

export interface Timing {
  seconds: number;
  cpuSeconds: number;
  peakMb: number;
  /** The machine's load average at the start. */
  load: number;
}

export function scratchFolder() {
  const path = tempFolder();
  return { path, [Symbol.asyncDispose]: () => removeFolder(path) };
}

function takeLines(file: string): string[] {
  if (!existsSync(file)) return [];
  const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
  rmSync(file);
  return lines;
}

/** Times a whole process, from its start to its exit, behind the loopback guard. None of the caller's keys reach it. */
export async function timed(folder: string, { args, env, exitCode = 0 }: Command) {
  const guarded = {
    PATH: process.env.PATH,
    HOME: folder,
    TMPDIR: folder,
    DO_NOT_TRACK: '1',
    NO_COLOR: '1',
    ...env,
    BENCH_DIR: folder,
    NODE_OPTIONS: `--require ${JSON.stringify(join(BENCH, 'preload.cjs'))}`,
  };
  const load = loadavg()[0]!;
  const start = performance.now();
  const { code, stdout, stderr } = await new Child(process.execPath, args, { cwd: folder, env: guarded }).exited;
  const seconds = (performance.now() - start) / 1000;
  if (code !== exitCode) throw new Error(`${args.join(' ')} exited with ${code}:\n${(stdout + stderr).slice(-2000)}`);

  const usage = takeLines(join(folder, 'usage.jsonl')).map((line) => JSON.parse(line) as NodeJS.ResourceUsage);
  const timing: Timing = {
    seconds,
    cpuSeconds: usage.reduce((sum, one) => sum + one.userCPUTime + one.systemCPUTime, 0) / 1e6,
    peakMb: Math.max(...usage.map((one) => one.maxRSS)) / 1024,
    load,
  };
  return { timing, stdout, refusedHosts: [...new Set(takeLines(join(folder, 'refused.txt')))] };
}
