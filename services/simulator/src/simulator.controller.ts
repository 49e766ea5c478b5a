import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { RECORD_LATE_REQUEST, type Asked, type StoredEvent } from '@greenroom/contracts';
import { Attempts } from './attempts/attempts.ts';
import { LateRequests } from './tools/late-requests.ts';

@Controller()
export class SimulatorController {
  constructor(
    private readonly attempts: Attempts,
    private readonly lateRequests: LateRequests,
  ) {}

  @EventPattern('AttemptScheduled')
  onScheduled(event: StoredEvent<'AttemptScheduled'>): Promise<void> {
    return this.attempts.run(event);
  }

  @MessagePattern(RECORD_LATE_REQUEST)
  recordLateRequest({ caller, input }: Asked<typeof RECORD_LATE_REQUEST>): Promise<void> {
    return this.lateRequests.record(caller, input.attemptId, input.request);
  }
}
