import type {
  AttemptEventType,
  AttemptReport,
  AttemptSummary,
  EvaluationEventType,
  StoredEvent,
} from '@greenroom/contracts';
import { completenessOf, gapsOf } from './gaps.ts';
import { transcriptOf } from './transcript.ts';

/** An attempt in full, with the evaluations that its run has sealed. */
export function attemptReport(
  { id, trigger, result, seal }: AttemptSummary,
  steps: readonly StoredEvent<AttemptEventType>[],
  evaluationEvents: readonly StoredEvent<EvaluationEventType>[],
): AttemptReport {
  const evaluations = evaluationEvents
    .slice(0, seal?.evaluation.version ?? 0)
    .filter((event) => event.type === 'AttemptEvaluated')
    // A rescore that failed only repeats the evaluation before it.
    .filter(({ data }) => !data.result.rescoreFault)
    .map(({ data, time }) => ({
      outcome: data.result.outcome,
      criteria: data.verdicts,
      judgeModel: data.judge?.model,
      at: time,
    }));
  const latest = evaluations.pop();
  const { outcome, score, endReason, fault, rescoreFault, durationMs, rejectedToolCall, analysis } = result ?? {};
  const transcript = transcriptOf(steps);
  const gaps = steps.some(({ type }) => type === 'ConversationEnded') ? gapsOf(steps, transcript) : undefined;
  const started = steps.find((event) => event.type === 'AttemptStarted')?.data;
  return {
    id,
    trigger,
    outcome,
    score,
    endReason,
    fault,
    rescoreFault,
    durationMs,
    rejectedToolCall,
    analysis,
    visibility: started?.visibility,
    complete: gaps && completenessOf(gaps),
    gaps: gaps ?? [],
    judgeModel: latest?.judgeModel,
    criteria: latest?.criteria ?? [],
    earlierEvaluations: evaluations,
    transcript,
    history: started?.history,
  };
}
