import { Injectable } from '@nestjs/common';
import type { Circumstances } from './run/advance.ts';
import type { RunState } from './run/state.ts';

/** What a run may use. Each has its own window, so a huge run never queues ahead of a small one. */
@Injectable()
export class Allowance {
  async of(_tenant: string, state: RunState): Promise<Pick<Circumstances, 'window' | 'stop'>> {
    return { window: state.run.concurrency };
  }
}
