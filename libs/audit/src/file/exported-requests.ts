import {
  idOf,
  parseAttemptId,
  type AttemptEventType,
  type EvaluationEventType,
  type ModelRequest,
  type StoredEvent,
} from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { modelRequestsOf, sharedTextId } from '@greenroom/model-requests';
import type { Verified } from './verify-export.ts';

/** What one conversation's attempts sent to models. `verify` reads the export, and tells `onEvent` of each event. */
export async function exportedRequests(
  index: number,
  verify: (onEvent: (event: StoredEvent) => void) => Promise<Verified>,
): Promise<{ attemptId: string; requests: Iterable<ModelRequest> }[]> {
  const texts = new Map<string, string>();
  const steps: StoredEvent<AttemptEventType>[] = [];
  const evaluations: StoredEvent<EvaluationEventType>[] = [];
  const { run } = await verify((event) => {
    if (event.type === 'TextShared') texts.set(sharedTextId(event.data.text), event.data.text);
    else if (parseAttemptId(idOf(event)).index !== index) return;
    else if (event.stream.startsWith('attempt/')) steps.push(event as StoredEvent<AttemptEventType>);
    else if (event.stream.startsWith('evaluation/')) evaluations.push(event as StoredEvent<EvaluationEventType>);
  });
  if (index >= run.total)
    throw new Refusal('not_found', `The run has no conversation ${index}; it has 0 to ${run.total - 1}.`);

  const evaluationsOf = Map.groupBy(evaluations, idOf);
  return Array.from(Map.groupBy(steps, idOf), ([attemptId, own]) => ({
    attemptId,
    requests: modelRequestsOf({ steps: own, evaluations: evaluationsOf.get(attemptId) ?? [], texts }),
  }));
}
