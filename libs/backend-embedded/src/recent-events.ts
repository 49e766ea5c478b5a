import { LRUCache } from 'lru-cache';
import { asRead, streamKey, type ReadRange } from '@greenroom/backend';
import type { StoredEvent, Stream } from '@greenroom/contracts';

const MAX_CHARACTERS = 2 ** 20;
const MAX_PER_STREAM = 128;

/**
 * The last events of the streams that were written lately, which are what is read next.
 * No other process writes to the log, so a stream's entry always ends at its head.
 */
export class RecentEvents {
  private readonly tails = new LRUCache<string, StoredEvent[]>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (events) => events.reduce((size, { line }) => size + line.length, 0),
  });

  add(stream: Stream, committed: readonly StoredEvent[]): void {
    const key = streamKey(stream);
    this.tails.set(
      key,
      (this.tails.get(key) ?? []).concat(committed.slice(-MAX_PER_STREAM).map(asRead)).slice(-MAX_PER_STREAM),
    );
  }

  last(stream: Stream): StoredEvent | undefined {
    return this.tails.peek(streamKey(stream))?.at(-1);
  }

  /** Undefined when the range starts before what is held. */
  read(stream: Stream, { after = 0, limit = Infinity }: ReadRange): StoredEvent[] | undefined {
    const tail = this.tails.peek(streamKey(stream));
    const start = after + 1 - (tail?.[0]?.version ?? Infinity);
    return start >= 0 ? tail?.slice(start, start + limit) : undefined;
  }

  clear(): void {
    this.tails.clear();
  }
}
