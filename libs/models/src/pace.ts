const WINDOW_MS = 1000;
const REMEMBERED_WINDOWS = 5;
/** Aims just under the provider's limit, since each 429 idles a conversation for the whole of its Retry-After. */
const MARGIN = 0.98;
/** The growth after each further second without a refusal. After the last, the limit is forgotten. */
const PROBES = [1.005, 1.01, 1.02, 1.05, 1.3, 2, 2, 2, 2];
/** A provider that sheds a share of requests at any rate must not slow a run to a crawl. */
const FLOOR_SHARE = 0.5;
const FEW = 0.05;
const NEAR = 1.15;

/** Learns a provider's limit from how many requests it accepts in a second. */
export class Pace {
  /** Requests per second; unbounded until the provider refuses one. */
  rate = Infinity;
  private windowEnd = -Infinity;
  private sentInWindow = 0;
  private refusedInWindow = 0;
  private recent: number[] = [];
  private calmWindows = 0;
  private floor = 0;

  sent(now: number): void {
    if (now >= this.windowEnd) {
      this.adapt(this.sentInWindow - this.refusedInWindow, this.refusedInWindow);
      this.windowEnd = now + WINDOW_MS;
      this.sentInWindow = this.refusedInWindow = 0;
    }
    this.sentInWindow++;
  }

  refused(): void {
    this.refusedInWindow++;
  }

  private adapt(accepted: number, refused: number): void {
    this.recent = [accepted, ...this.recent].slice(0, REMEMBERED_WINDOWS);
    this.floor = refused > 2 * accepted ? 0 : Math.max(this.floor, FLOOR_SHARE * accepted);
    if (refused === 0) {
      this.rate *= PROBES[this.calmWindows++] ?? Infinity;
      return;
    }
    // The first, unpaced requests reveal only the provider's burst size. While callers are waiting, the rate is doubled
    // until it is refused.
    this.calmWindows = this.rate === Infinity && refused > accepted ? PROBES.indexOf(2) : 0;
    // A busy process sends fewer requests than it may, so using the counts alone would lower the rate further each
    // time.
    const peak = Math.max(...this.recent);
    const isNearLimit = refused < FEW * accepted && this.rate > peak && this.rate < NEAR * peak;
    this.rate = Math.max(1, this.floor, MARGIN * (isNearLimit ? this.rate : peak));
  }
}
