import type { EvaluationEventType, EventData, StoredEvent } from '@greenroom/contracts';

export type Evaluation = EventData['AttemptEvaluated'];

/** An evaluation stream's events, oldest first. */
export type History = readonly StoredEvent<EvaluationEventType>[];

export const latestIn = (history: History): Evaluation | undefined =>
  history.findLast((event) => event.type === 'AttemptEvaluated')?.data;
