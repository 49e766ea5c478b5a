import { Refusal } from '@greenroom/errors';
import { body, type Greenroom } from '@greenroom/sdk';
import { decidingAttempt } from '@greenroom/wording';
import { findRun } from '../runs/find-run.ts';

export const RUN_OR_ATTEMPT = "a run's id, `latest`, or an attempt's id";
export const CONVERSATION_ARGUMENT = 'its index in that run, which means its latest attempt';

export const isAttemptId = (id: string): boolean => id.includes('.');

export async function findAttemptId(client: Greenroom, id: string, index?: number): Promise<string> {
  if (isAttemptId(id)) return id;
  const run = await findRun(client, id);
  if (index === undefined && run.total > 1)
    throw new Refusal('invalid', `Name one of the run's conversations too, from 0 to ${run.total - 1}.`);
  const params = { path: { runId: run.id, index: index ?? 0 } };
  const deciding = decidingAttempt(await body(client.GET('/v1/runs/{runId}/conversations/{index}', { params })));
  if (!deciding) throw new Refusal('invalid', 'That conversation was never attempted.');
  return deciding.id;
}
