import { Controller } from '@nestjs/common';
import { EventPattern, MessagePattern } from '@nestjs/microservices';
import { Operations, type Answer, type Asked, type StoredEvent } from '@greenroom/contracts';
import { Stopping, sweepAfter } from '@greenroom/service-kit';
import { Eraser } from './eraser.ts';

@Controller()
export class ErasureController {
  constructor(
    private readonly eraser: Eraser,
    private readonly stopping: Stopping,
  ) {}

  @MessagePattern(Operations.eraseContent)
  erase({ caller, input }: Asked<typeof Operations.eraseContent>): Answer<typeof Operations.eraseContent> {
    return this.eraser.erase(caller, input);
  }

  @EventPattern('ContentErased')
  onErased(event: StoredEvent<'ContentErased'>) {
    return sweepAfter(event, this.stopping.signal, () => this.eraser.finish(event));
  }
}
