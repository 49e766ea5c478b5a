import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { idOf, type Rescore, type StoredEvent } from '@greenroom/contracts';
import { causedBy } from '@greenroom/service-kit';
import { Evaluations } from './evaluation/evaluations.ts';
import { Evaluator } from './evaluation/evaluator.ts';

@Controller()
export class AttemptsController {
  constructor(
    private readonly evaluations: Evaluations,
    private readonly evaluator: Evaluator,
  ) {}

  @EventPattern('ConversationEnded')
  onEnded(event: StoredEvent<'ConversationEnded'>): Promise<void> {
    return this.evaluate(event, idOf(event));
  }

  @EventPattern('RescoreRequested')
  onRescoreRequested(event: StoredEvent<'RescoreRequested'>): Promise<void> {
    return this.evaluate(event, event.data.attemptId, event.data.rescore);
  }

  private async evaluate(event: StoredEvent, attemptId: string, rescore?: Rescore): Promise<void> {
    const { tenant } = event;
    await this.evaluations.extend({ tenant, ...causedBy('evaluator', event) }, attemptId, async (history) => [
      { type: 'AttemptEvaluated', data: await this.evaluator.evaluate(tenant, attemptId, history, rescore) },
    ]);
  }
}
