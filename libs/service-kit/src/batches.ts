import { KeyedMutex } from './keyed-mutex.ts';

/** Works through items one batch at a time for each key. Items that arrive meanwhile make up the next batch. */
export class Batches<Item, Result = void> {
  private readonly mutex = new KeyedMutex();
  private readonly open = new Map<string, { items: Item[]; done: Promise<Result> }>();

  /** `gather` says how long a new batch stays open at least. */
  constructor(
    private readonly work: (items: [Item, ...Item[]]) => Promise<Result>,
    private readonly gather: () => Promise<unknown> = () => Promise.resolve(),
  ) {}

  /** Resolves when the item's batch is done. */
  add(key: string, item: Item): Promise<Result> {
    const batch = this.open.get(key);
    if (batch) {
      batch.items.push(item);
      return batch.done;
    }
    const items: [Item] = [item];
    const done = this.mutex.run(key, async () => {
      await this.gather();
      this.open.delete(key);
      return this.work(items);
    });
    this.open.set(key, { items, done });
    return done;
  }
}
