import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../timed.ts';

export interface Job {
  /** The stand-in's address. */
  url: string;
  folder: string;
  count: number;
  concurrency: number;
}

/** One tool that can play the benchmark's conversations. */
export interface Runner {
  name: string;
  /** Writes the tool's input, which is not timed. */
  prepare(job: Job): Command;
  /** How many conversations the tool's own record shows as passed. */
  passed(folder: string): number;
}

export const writeJson = (folder: string, name: string, value: object): void =>
  writeFileSync(join(folder, name), JSON.stringify(value));

export const readJson = (folder: string, name: string): unknown => JSON.parse(readFileSync(join(folder, name), 'utf8'));

/** Describes the job to a program of the benchmark's own. */
export const jobEnvironment = ({ url, count, concurrency }: Job) => ({
  BENCH_URL: url,
  BENCH_COUNT: String(count),
  BENCH_CONCURRENCY: String(concurrency),
});
