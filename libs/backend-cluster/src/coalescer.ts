const MAX_WAIT_MS = 20;

interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/**
 * Does in one round trip the calls that arrive while the last trip is under way. So the busier a process is, the
 * less each call costs. A slow trip holds up later calls only briefly.
 */
export class Coalescer<Item, Result> {
  private waiting: Waiting<Item, Result>[] = [];
  private trips = 0;
  private timer?: NodeJS.Timeout;

  /** `trip` gives one result for each item, in their order. */
  constructor(
    private readonly trip: (items: Item[]) => Promise<Result[]>,
    private readonly maxItems: number,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const count = this.waiting.push({ item, resolve, reject });
      if (count === this.maxItems) this.depart();
      else if (count > 1) return;
      else if (this.trips) this.timer = setTimeout(this.depart, MAX_WAIT_MS);
      else setImmediate(this.depart);
    });
  }

  private readonly depart = (): void => {
    clearTimeout(this.timer);
    const group = this.waiting;
    if (!group.length) return;
    this.waiting = [];
    this.trips++;
    void this.trip(group.map(({ item }) => item))
      .then(
        (results) => group.forEach((call, index) => call.resolve(results[index] as Result)),
        (error: unknown) => group.forEach((call) => call.reject(error)),
      )
      .finally(() => --this.trips || setImmediate(this.depart));
  };
}
