const MAX_WAIT_MS = 20;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Batches the calls that arrive while a round trip to the database is under way into the next one, so the busier a
 * process is, the less each call costs. A call waits at most MAX_WAIT_MS for the previous round trip.
 */
export class Coalescer<Item, Result> {
  private waiting: Waiting<Item, Result>[] = [];
  private inFlight = 0;
  private timer?: NodeJS.Timeout;

  /** `runBatch` gives one result for each item, in their order. */
  constructor(
    private readonly runBatch: (items: Item[]) => Promise<Result[]>,
    private readonly maxItems: number,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const count = this.waiting.push({ item, resolve, reject });
      if (count === this.maxItems) this.flush();
      else if (count > 1) return;
      else if (this.inFlight) this.timer = setTimeout(this.flush, MAX_WAIT_MS);
      else setImmediate(this.flush);
    });
  }

  private readonly flush = (): void => {
    clearTimeout(this.timer);
    const group = this.waiting;
    if (!group.length) return;
    this.waiting = [];
    this.inFlight++;
    void this.runBatch(group.map(({ item }) => item))
      .then(
        (results) => group.forEach((call, index) => call.resolve(results[index] as Result)),
        (error: unknown) => group.forEach((call) => call.reject(error)),
      )
      .finally(() => --this.inFlight || setImmediate(this.flush));
  };
}
