import { Injectable } from '@nestjs/common';
import { Bus } from '@greenroom/backend';
import { Results } from '@greenroom/contracts';
import { Stopping } from '@greenroom/service-kit';

const LOOK_EVERY_MS = 1000;

interface Watch {
  evaluations: Set<AbortController>;
  timer: NodeJS.Timeout;
}

/** Ends a cancelled run's calls to the judge. It asks once a second for each run, so a quick judge costs no look-up. */
@Injectable()
export class Cancellations {
  private readonly watches = new Map<string, Watch>();

  constructor(
    private readonly bus: Bus,
    private readonly stopping: Stopping,
  ) {
    stopping.signal.addEventListener('abort', () => {
      for (const { evaluations } of this.watches.values()) for (const evaluation of evaluations) evaluation.abort();
    });
  }

  /** The signal also aborts when the service stops. */
  async during<T>(tenant: string, runId: string, work: (cancelled: AbortSignal) => Promise<T>): Promise<T> {
    this.stopping.signal.throwIfAborted();
    const key = `${tenant}/${runId}`;
    const watch = this.watches.get(key) ?? this.watch(tenant, runId);
    this.watches.set(key, watch);
    const evaluation = new AbortController();
    watch.evaluations.add(evaluation);
    try {
      return await work(evaluation.signal);
    } finally {
      watch.evaluations.delete(evaluation);
      if (!watch.evaluations.size) {
        clearInterval(watch.timer);
        this.watches.delete(key);
      }
    }
  }

  private watch(tenant: string, runId: string): Watch {
    const evaluations = new Set<AbortController>();
    const look = async () => {
      // One that starts while the answer is on its way may belong to a later retry.
      const waiting = [...evaluations];
      const caller = { tenant, actor: 'evaluator', causation: runId };
      // Without an answer, the judge's own time-out still ends the call.
      const run = await this.bus.ask(Results.run, caller, { runId }).catch(() => undefined);
      if (run?.stop?.reason === 'cancelled') for (const evaluation of waiting) evaluation.abort();
    };
    return { evaluations, timer: setInterval(() => void look(), LOOK_EVERY_MS).unref() };
  }
}
