import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { RECORD_LATE_REQUEST, RECORD_LATE_SPANS, type Asked, type StoredEvent } from '@greenroom/contracts';
import { Attempts } from './attempts/attempts.ts';
import { LateRequests } from './tools/late-requests.ts';
import { Traces } from './traces/traces.ts';

@Controller()
export class SimulatorController {
  constructor(
    private readonly attempts: Attempts,
    private readonly lateRequests: LateRequests,
    private readonly traces: Traces,
  ) {}

  @EventPattern('AttemptScheduled')
  onScheduled(event: StoredEvent<'AttemptScheduled'>): Promise<void> {
    return this.attempts.run(event);
  }

  @MessagePattern(RECORD_LATE_REQUEST)
  recordLateRequest({ caller, input }: Asked<typeof RECORD_LATE_REQUEST>): Promise<void> {
    return this.lateRequests.record(caller, input.attemptId, input.request);
  }

  @MessagePattern(RECORD_LATE_SPANS)
  recordLateSpans({ caller, input }: Asked<typeof RECORD_LATE_SPANS>): Promise<void> {
    return this.traces.recordLate(caller, input.traceKey, input.spans);
  }
}
