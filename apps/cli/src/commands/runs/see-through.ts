import { constants } from 'node:os';
import type { Schemas } from '@greenroom/sdk';
import type { Connection } from '../../connect.ts';
import { findRun } from './find-run.ts';
import { showProgress } from './progress.ts';
import { writeReports, type ReportOptions } from './report-options.ts';
import { exitCodeOf } from './run-exit-code.ts';
import { printSummary } from './summary.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Follows a run to its end, and reports on it. */
export async function seeThrough(connection: Connection, run: Schemas['Run'], options: ReportOptions): Promise<void> {
  if (await waitFor(connection, run)) await report(connection, run.id, options);
}

export async function report({ client }: Connection, runId: string, options: ReportOptions): Promise<void> {
  const run = await findRun(client, runId);
  await writeReports(client, runId, options);
  await printSummary(client, run);
  process.exitCode = exitCodeOf(run, options.threshold);
}

/** Says whether the run finished. Interrupted, a local run can be resumed, and a remote one is cancelled unless only watched. */
export async function waitFor(
  { client, isRemote }: Connection,
  run: Schemas['Run'],
  onlyWatching = false,
): Promise<boolean> {
  const interrupted = new AbortController();
  const interrupt = (signal: NodeJS.Signals) => {
    process.exitCode = 128 + constants.signals[signal];
    interrupted.abort();
  };
  // The listeners stay: a terminal's Ctrl-C also arrives a second time, through the launcher.
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    await showProgress(client, run, interrupted.signal);
    for (const signal of SIGNALS) process.off(signal, interrupt);
    return true;
  } catch (error) {
    if (!interrupted.signal.aborted) throw error;
  }

  if (!isRemote) console.error(`\nInterrupted. Nothing is lost. Carry on:  greenroom resume ${run.id}`);
  else if (!onlyWatching) {
    await client.POST('/v1/runs/{runId}/cancel', { params: { path: { runId: run.id } } });
    console.error(`\nCancelled. What had finished is kept. Run the rest:  greenroom retry ${run.id}`);
  }
  return false;
}
