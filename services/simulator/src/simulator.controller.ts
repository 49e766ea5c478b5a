import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import type { StoredEvent } from '@greenroom/contracts';
import { Attempts } from './attempts/attempts.ts';

@Controller()
export class SimulatorController {
  constructor(private readonly attempts: Attempts) {}

  @EventPattern('AttemptScheduled')
  onScheduled(event: StoredEvent<'AttemptScheduled'>): Promise<void> {
    return this.attempts.run(event);
  }
}
