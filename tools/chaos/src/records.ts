import { isDeepStrictEqual } from 'node:util';
import { verifyExport } from '@greenroom/audit';
import { body, type Greenroom } from '@greenroom/sdk';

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
