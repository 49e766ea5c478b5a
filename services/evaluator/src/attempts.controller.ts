import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { idOf, type RunStop, type StoredEvent } from '@greenroom/contracts';
import { causedBy, positionOfCause, RunStops, Stopping, type Position } from '@greenroom/service-kit';
import { Evaluations } from './evaluation/evaluations.ts';
import { Evaluator, type EvaluationTask } from './evaluation/evaluator.ts';
import type { Evaluation } from './evaluation/history.ts';

/** A judge gets this long before a cancel ends its call, so a quick one's verdict is kept and costs no look-up. */
const GRACE_MS = 1000;

@Controller()
export class AttemptsController {
  private readonly underWay = new Set<AbortController>();

  constructor(
    private readonly evaluations: Evaluations,
    private readonly evaluator: Evaluator,
    private readonly stops: RunStops,
    private readonly stopping: Stopping,
  ) {
    stopping.signal.addEventListener('abort', () => this.underWay.forEach((evaluation) => evaluation.abort()));
  }

  @EventPattern('ConversationEnded')
  onEnded(event: StoredEvent<'ConversationEnded'>): Promise<void> {
    return this.record(event, positionOfCause(event), idOf(event), (task) =>
      this.evaluator.catchUp(task, event.version),
    );
  }

  @EventPattern('LateRequestRecorded')
  onLateRequest(event: StoredEvent<'LateRequestRecorded'>): Promise<void> {
    return this.record(event, undefined, idOf(event), (task) => this.evaluator.catchUp(task, event.version));
  }

  @EventPattern('RescoreRequested')
  onRescoreRequested(event: StoredEvent<'RescoreRequested'>): Promise<void> {
    return this.record(event, event, event.data.attemptId, (task) => this.evaluator.rescore(task, event.data.rescore));
  }

  /** `scheduling` is the event in the run's stream that asked for the attempt or the rescore. No run asks for a late call. */
  private async record(
    event: StoredEvent,
    scheduling: Position | undefined,
    attemptId: string,
    evaluate: (task: EvaluationTask) => Promise<Evaluation | undefined>,
  ): Promise<void> {
    this.stopping.signal.throwIfAborted();
    const caller = { tenant: event.tenant, ...causedBy('evaluator', event) };
    const evaluation = new AbortController();
    const done = this.evaluations.extend(caller, attemptId, async (history) => {
      const data = await evaluate({ caller, attemptId, history, cancelled: evaluation.signal });
      return data ? [{ type: 'AttemptEvaluated', data }] : [];
    });
    // A run that stops for its budget or a fault still wants the verdicts of what it has played.
    const onStop = ({ reason }: RunStop) => reason === 'cancelled' && evaluation.abort();
    // If the log cannot be followed, the judge's own time-out still ends the call.
    const watch = () => void Promise.allSettled([scheduling && this.stops.during(scheduling, onStop, () => done)]);
    const grace = setTimeout(watch, GRACE_MS).unref();
    this.underWay.add(evaluation);
    try {
      await done;
    } finally {
      clearTimeout(grace);
      this.underWay.delete(evaluation);
    }
  }
}
