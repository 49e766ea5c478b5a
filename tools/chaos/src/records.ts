import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { verifyExport } from '@greenroom/audit';
import { body, runEvents, type Greenroom } from '@greenroom/sdk';
import type { FeedReader } from './feed-reader.ts';
import { brokenFeed } from './promises.ts';

/** The last deliveries may have been with a process that was killed. */
const FEED_LAG_MS = 60_000;

const at = (runId: string) => ({ params: { path: { runId } } });

export const reportOf = (client: Greenroom, runId: string) => body(client.GET('/v1/runs/{runId}/report', at(runId)));

/** The export holds every event of the run and its attempts, so this also checks each hash chain and seal. */
export async function brokenExport(client: Greenroom, runId: string): Promise<string[]> {
  try {
    await verifyExport((await body(client.GET('/v1/runs/{runId}/export', { ...at(runId), parseAs: 'stream' })))!);
    return [];
  } catch (error) {
    return [`The export of run ${runId} does not verify: ${String(error)}`];
  }
}

export async function brokenByRebuild(client: Greenroom, runIds: string[]): Promise<string[]> {
  const viewsOf = async (runId: string) => [
    await reportOf(client, runId),
    await body(client.GET('/v1/runs/{runId}/insights', at(runId))),
  ];
  const live = await Array.fromAsync(runIds, viewsOf);
  await client.POST('/v1/rebuild');
  const rebuilt = await Array.fromAsync(runIds, viewsOf);
  return runIds
    .filter((_, index) => !isDeepStrictEqual(live[index], rebuilt[index]))
    .map((id) => `Run ${id} differs once rebuilt.`);
}

export async function brokenFeedReading(client: Greenroom, reader: FeedReader, runIds: string[]): Promise<string[]> {
  const eventsOf = async (runId: string) => [runId, await Array.fromAsync(runEvents(client, runId))] as const;
  for (const deadline = Date.now() + FEED_LAG_MS; ; await setTimeout(1000)) {
    const broken = [...brokenFeed([...reader.heard], new Map(await Array.fromAsync(runIds, eventsOf)))];
    if (reader.refusal) return [`The feed refused its reader: ${reader.refusal}`];
    if (!broken.length || Date.now() > deadline) return broken;
  }
}
