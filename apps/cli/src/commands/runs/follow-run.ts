import { constants } from 'node:os';
import { runEvents, type Greenroom, type Schemas } from '@greenroom/sdk';
import { counted, decided, tally } from '@greenroom/wording';
import { startArgument, type StartFlags } from '../../agent-server/playing.ts';
import type { Connection } from '../../connect.ts';
import { exitCodeOf } from '../../exit-code.ts';
import { reportComparison } from '../comparing/report-comparison.ts';
import { findRun } from './find-run.ts';
import { writeReports, type ReportOptions } from './report-options.ts';
import { printSummary } from './summary.ts';
import { mark, titleOf } from './terminal.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
const REDRAW_MS = 100;
const LOG_EVERY_MS = 10_000;
/** A run of up to this many conversations gets a line as each one ends. */
const LISTED_RUN_SIZE = 50;

/** Follows a run to its end, and reports on it. */
export async function followAndReport(
  connection: Connection,
  run: Schemas['Run'],
  options: ReportOptions,
): Promise<void> {
  if (await waitForFinish(connection, run, options)) await reportRun(connection, run.id, options);
}

/** Writes the requested reports, prints the summary and sets the exit code. */
export async function reportRun({ client }: Connection, runId: string, options: ReportOptions): Promise<void> {
  const run = await findRun(client, runId);
  await writeReports(client, runId, options);
  if (run.verdict) return reportComparison(client, run, undefined, { allowUnresolved: options.allowUnresolved });
  await printSummary(client, run, options);
  process.exitCode = exitCodeOf(run, options);
}

/**
 * Shows progress until the run finishes, and returns false if a signal such as Ctrl-C came first. A local run is then
 * left to be resumed. A run on a server is cancelled, unless this command only watches it.
 */
export async function waitForFinish(
  { client, isRemote }: Connection,
  run: Schemas['Run'],
  options: StartFlags & { onlyWatching?: boolean } = {},
): Promise<boolean> {
  const interrupted = new AbortController();
  const interrupt = (signal: NodeJS.Signals) => {
    process.exitCode = 128 + constants.signals[signal];
    interrupted.abort();
  };
  // After an interrupt the listeners are not removed. The launcher forwards the terminal's Ctrl-C, so it arrives twice,
  // and the second would otherwise kill the process while it cleans up.
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    await showProgress(client, run, interrupted.signal);
    for (const signal of SIGNALS) process.off(signal, interrupt);
    return true;
  } catch (error) {
    if (!interrupted.signal.aborted) throw error;
  }

  if (!isRemote)
    console.error(`\nInterrupted. Nothing is lost. Carry on:  greenroom resume ${run.id}${startArgument(options)}`);
  else if (!options.onlyWatching) {
    await client.POST('/v1/runs/{runId}/cancel', { params: { path: { runId: run.id } } });
    console.error(
      `\nCancelled. What had finished is kept. Run the rest:  greenroom retry ${run.id}${startArgument(options)}`,
    );
  }
  return false;
}

/** Shows a run until it has finished, on standard error: a bar on a terminal, and a line now and then in a log. */
async function showProgress(client: Greenroom, run: Schemas['Run'], signal: AbortSignal): Promise<void> {
  if (run.status === 'finished') return;
  const { stderr } = process;
  let { counts, total } = run;
  const erase = stderr.isTTY ? '\r\x1b[K' : '';
  const status = () => {
    const done = decided(counts);
    const line = `${done}/${total}  ${tally(counts)}`;
    const bar = '█'.repeat(Math.floor((20 * done) / total)).padEnd(20, '░');
    stderr.write(stderr.isTTY ? erase + `${bar} ${line}`.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
  };

  const timer = setInterval(status, stderr.isTTY ? REDRAW_MS : LOG_EVERY_MS);
  try {
    for await (const { type, data } of runEvents(client, run.id, { after: run.version, signal })) {
      counts = data.counts ?? counts;
      if (type === 'RoundStarted' && data.total) {
        stderr.write(`${erase}Still in doubt: playing ${counted(data.total - total, 'more conversation')}.\n`);
        total = data.total;
      }
      if (type !== 'AttemptSettled' || data.recovering || total > LISTED_RUN_SIZE) continue;
      const outcome = data.result?.rescoreFault ? 'unresolved' : data.result?.outcome;
      stderr.write(`${erase}  ${mark(outcome)} ${titleOf(data.conversation!, run)}\n`);
    }
  } finally {
    clearInterval(timer);
    stderr.write(erase);
  }
}
