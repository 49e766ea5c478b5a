import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { idOf, type Rescore, type RunStop, type StoredEvent } from '@greenroom/contracts';
import { causedBy, positionOfCause, RunStops, Stopping, type Position } from '@greenroom/service-kit';
import { Evaluations } from './evaluation/evaluations.ts';
import { Evaluator } from './evaluation/evaluator.ts';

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
    return this.evaluate(event, positionOfCause(event), idOf(event));
  }

  @EventPattern('RescoreRequested')
  onRescoreRequested(event: StoredEvent<'RescoreRequested'>): Promise<void> {
    return this.evaluate(event, event, event.data.attemptId, event.data.rescore);
  }

  /** `scheduling` is the event in the run's stream that asked for the attempt or the rescore. */
  private async evaluate(
    event: StoredEvent,
    scheduling: Position,
    attemptId: string,
    rescore?: Rescore,
  ): Promise<void> {
    this.stopping.signal.throwIfAborted();
    const caller = { tenant: event.tenant, ...causedBy('evaluator', event) };
    const evaluation = new AbortController();
    const done = this.evaluations.extend(caller, attemptId, async (history) => {
      const data = await this.evaluator.evaluate(caller, attemptId, history, evaluation.signal, rescore);
      return [{ type: 'AttemptEvaluated', data }];
    });
    // A run that stops for its budget or a fault still wants the verdicts of what it has played.
    const onStop = ({ reason }: RunStop) => reason === 'cancelled' && evaluation.abort();
    // If the log cannot be followed, the judge's own time-out still ends the call.
    const watch = () => void Promise.allSettled([this.stops.during(scheduling, onStop, () => done)]);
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
