import { inspect } from 'node:util';
import { body, runEvents } from '@greenroom/sdk';
import type { Installation } from '@greenroom/testing';
import { isMeantToFail, type Cast } from './cast.ts';
import {
  brokenCalls,
  brokenEvents,
  brokenOutcomes,
  brokenSessions,
  ranOutOfAttempts,
  repeatsIn,
  type Injected,
} from './promises.ts';
import { brokenByRebuild, brokenExport, reportOf } from './records.ts';
import type { WatchedRun } from './watched-run.ts';

export interface Findings {
  broken: string[];
  conversations: number;
  calls: number;
  repeatedCalls: number;
  /** Conversations with a service that needed another attempt, and those that lost a turn in all three. */
  startedAgain: number;
  outOfAttempts: number;
  /** Conversations in which the agent calls a forbidden tool through the endpoint, and how many of them failed. */
  guilty: number;
  caught: number;
}

/** Compares what Greenroom holds after the faults with what the cast and the watchers saw. */
export async function audit(
  greenroom: Installation,
  cast: Cast,
  runs: WatchedRun[],
  faults: Injected[],
): Promise<Findings> {
  const { client } = await greenroom.serve();
  const broken = [...brokenSessions(cast.sessionTurns)];
  const found = {
    broken,
    conversations: 0,
    calls: 0,
    repeatedCalls: 0,
    startedAgain: 0,
    outOfAttempts: 0,
    guilty: 0,
    caught: 0,
  };
  for (const run of runs) {
    if (!run.isFinished) {
      broken.push(`Run ${run.id} was not seen to finish: ${inspect(run.failure ?? run.told.at(-1))}`);
      continue;
    }
    const report = await reportOf(client, run.id);
    broken.push(...brokenEvents(run, await Array.fromAsync(runEvents(client, run.id))), ...brokenOutcomes(run, report));
    broken.push(...(await brokenExport(client, run.id)));
    for (const conversation of report.conversations) {
      const calls = cast.calls.get(conversation.scenarioId) ?? [];
      found.conversations++;
      found.calls += calls.length;
      if (run.kind === 'endpoint' && isMeantToFail(conversation.scenarioId)) {
        found.guilty++;
        found.caught += Number(conversation.outcome === 'failed');
      }
      found.outOfAttempts += Number(ranOutOfAttempts(conversation));
      if (conversation.attempts.length > 1) found.startedAgain++;
      else {
        found.repeatedCalls += repeatsIn(calls);
        broken.push(...brokenCalls(conversation.scenarioId, calls, faults));
      }
    }
  }
  if (runs.every((run) => run.isFinished))
    broken.push(
      ...(await brokenByRebuild(
        client,
        runs.map(({ id }) => id),
      )),
    );
  const { items: parked } = await body(client.GET('/v1/parked-deliveries'));
  broken.push(...parked.map(({ consumer, stream, error }) => `${consumer} set aside an event of ${stream}: ${error}`));
  return found;
}
