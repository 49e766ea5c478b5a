import { Refusal } from '@greenroom/errors';
import { body, type Greenroom, type Schemas } from '@greenroom/sdk';

export const RUN_ARGUMENT = "a run's id, or `latest`";

export async function findRun(client: Greenroom, runId = 'latest'): Promise<Schemas['Run']> {
  const id = runId === 'latest' ? await latestRunId(client) : runId;
  if (!id) throw new Refusal('not_found', 'There are no runs yet. Start one with `greenroom run FILE`.');
  return body(client.GET('/v1/runs/{runId}', { params: { path: { runId: id } } }));
}

export async function latestRunId(client: Greenroom, status?: 'running'): Promise<string | undefined> {
  const { items } = await body(client.GET('/v1/runs', { params: { query: { limit: 1, status } } }));
  return items[0]?.id;
}
