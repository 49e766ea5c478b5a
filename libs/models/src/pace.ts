const WINDOW_MS = 1000;
const REMEMBERED_WINDOWS = 5;
/** Just under the limit, since each refusal idles a conversation for the whole of its Retry-After. */
const MARGIN = 0.98;
const FIRST_PROBE = 0.005;
const CALM_WINDOWS_TO_FORGET = 12;
const SLOWEST = 1;

/** Learns a provider's limit from what it accepts in the seconds in which it also refuses. */
export class Pace {
  /** Requests per second; unbounded until the provider refuses one. */
  rate = Infinity;
  private windowEnd = -Infinity;
  private sentInWindow = 0;
  private refusedInWindow = 0;
  private accepted: number[] = [];
  private calmWindows = 0;

  sent(now: number): void {
    if (now >= this.windowEnd) {
      this.adapt();
      this.windowEnd = now + WINDOW_MS;
      this.sentInWindow = this.refusedInWindow = 0;
    }
    this.sentInWindow++;
  }

  refused(): void {
    this.refusedInWindow++;
  }

  private adapt(): void {
    this.accepted = [this.sentInWindow - this.refusedInWindow, ...this.accepted].slice(0, REMEMBERED_WINDOWS);
    if (this.refusedInWindow > 0) {
      this.calmWindows = 0;
      this.rate = Math.max(SLOWEST, MARGIN * Math.max(...this.accepted));
    } else if (this.calmWindows < CALM_WINDOWS_TO_FORGET) this.rate *= 1 + FIRST_PROBE * 2 ** this.calmWindows++;
    else this.rate = Infinity;
  }
}
