import { runEvents, type Greenroom, type Schemas } from '@greenroom/sdk';
import { decided, tally } from '@greenroom/wording';
import { mark, titleOf } from './terminal.ts';

const REDRAW_MS = 100;
const LOG_EVERY_MS = 10_000;
const LISTED_RUN_SIZE = 50;

/** Shows a run until it has finished, on standard error: a bar on a terminal, and a line now and then in a log. */
export async function showProgress(client: Greenroom, run: Schemas['Run'], signal: AbortSignal): Promise<void> {
  if (run.status === 'finished') return;
  const { stderr } = process;
  let { counts } = run;
  const erase = stderr.isTTY ? '\r\x1b[K' : '';
  const status = () => {
    const done = decided(counts);
    const line = `${done}/${run.total}  ${tally(counts)}`;
    const bar = '█'.repeat(Math.floor((20 * done) / run.total)).padEnd(20, '░');
    stderr.write(stderr.isTTY ? erase + `${bar} ${line}`.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
  };

  const timer = setInterval(status, stderr.isTTY ? REDRAW_MS : LOG_EVERY_MS);
  try {
    for await (const { type, data } of runEvents(client, run.id, { after: run.version, signal })) {
      counts = data.counts ?? counts;
      if (type !== 'AttemptSettled' || data.recovering || run.total > LISTED_RUN_SIZE) continue;
      stderr.write(`${erase}  ${mark(data.result?.outcome)} ${titleOf(data.conversation!)}\n`);
    }
  } finally {
    clearInterval(timer);
    stderr.write(erase);
  }
}
