import { Pace } from './pace.ts';

/** How far a late timer may catch up. Time spent idle is not caught up. */
const CATCH_UP_MS = 100;

/** Spaces the requests to one provider, first come first served, once it has shown a rate limit. */
export class Pacer {
  answeredAt = 0;
  private readonly pace = new Pace();
  private readonly waiting = new Set<() => void>();
  private nextAt = 0;
  private scheduled = false;

  /** Returns nothing when the request may go at once. An abort ends the wait. */
  turn(signal?: AbortSignal): Promise<void> | undefined {
    if (signal?.aborted || (this.waiting.size === 0 && this.take(0))) return undefined;
    return new Promise((resolve) => {
      const go = () => {
        signal?.removeEventListener('abort', go);
        this.waiting.delete(go);
        resolve();
      };
      signal?.addEventListener('abort', go);
      this.waiting.add(go);
      this.schedule();
    });
  }

  answered(): void {
    this.answeredAt = performance.now();
  }

  refused(): void {
    this.pace.refused();
  }

  private take(catchUpMs: number): boolean {
    const now = performance.now();
    if (now < this.nextAt) return false;
    this.pace.sent(now);
    this.nextAt = Math.max(this.nextAt, now - catchUpMs) + 1000 / this.pace.rate;
    return true;
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    setTimeout(
      () => {
        this.scheduled = false;
        for (const go of this.waiting) {
          if (!this.take(CATCH_UP_MS)) return this.schedule();
          go();
        }
      },
      Math.max(1, this.nextAt - performance.now()),
    );
  }
}
