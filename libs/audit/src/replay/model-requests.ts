import type { EventLog } from '@greenroom/backend';
import {
  attemptStream,
  DEFAULT_PAGE_SIZE,
  evaluationStream,
  parseAttemptId,
  type AttemptEventType,
  type EvaluationEventType,
  type ModelRequest,
  type Page,
  type PageQuery,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { modelRequestsOf } from '@greenroom/model-requests';
import { readSharedTexts } from '../record/shared-texts.ts';

/** A page ends early once its bodies are this long together. */
const PAGE_LENGTH = 2 ** 22;

/** What an attempt and its evaluations sent to models, from the log alone. */
export async function readModelRequests(
  log: EventLog,
  tenant: string,
  attemptId: string,
  { cursor = '0', limit = DEFAULT_PAGE_SIZE }: PageQuery,
): Promise<Page<ModelRequest>> {
  if (!/^\d+$/.test(cursor)) throw new Refusal('invalid', "The cursor is not a page's `next`.");
  const [steps, evaluations] = await Promise.all([
    log.read<AttemptEventType>(attemptStream(tenant, attemptId)),
    log.read<EvaluationEventType>(evaluationStream(tenant, attemptId)),
  ]);
  const texts = await readSharedTexts(log, tenant, parseAttemptId(attemptId).runId, [...steps, ...evaluations]);

  const items: ModelRequest[] = [];
  let length = 0;
  for (const request of modelRequestsOf({ steps, evaluations, texts }, Number(cursor))) {
    if (items.length === limit || length >= PAGE_LENGTH) return { items, next: String(request.number - 1) };
    items.push(request);
    length += request.body?.length ?? 0;
  }
  return { items };
}
