import { LRUCache } from 'lru-cache';
import { EMPTY, headOf, retryOnConflict, streamKey, type EventLog } from '@greenroom/backend';
import type { Cause, EventType, Head, NewEvent, StoredEvent, Stream } from '@greenroom/contracts';
import { KeyedMutex } from './keyed-mutex.ts';
import type { Folded, Snapshots } from './snapshots.ts';

/**
 * A snapshot is due once the events since the last one are as large as it was, and at least this large. So a load reads
 * about twice the state at most, and all of a stream's snapshots take about as much room as its events.
 */
const LEAST_SIZE_BETWEEN_SNAPSHOTS = 8192;

/** For a stream whose events are stored in another form than the one that is decided and folded. */
export interface EventCodec<T extends EventType> {
  encode(stream: Stream, decided: NewEvent<T>[], cause: Cause): Promise<NewEvent[]>;
  /** Straight after an append, `decided` has what these events were encoded from. */
  decode(stream: Stream, stored: StoredEvent[], decided?: NewEvent<T>[]): Promise<StoredEvent<T>[]>;
}

export interface Fold<State, T extends EventType> {
  initial: () => State;
  /** May change the state in place: it is only ever given committed events, once each. */
  evolve: (state: State, event: StoredEvent<T>) => State;
  codec?: EventCodec<T>;
  snapshots?: Pick<Snapshots<State>, 'nearest' | 'save'>;
}

export type Decide<State, T extends EventType> = (state: State, head: Head) => NewEvent<T>[] | Promise<NewEvent<T>[]>;

interface Progress<State> extends Folded<State> {
  /** The size of the events that may still be folded before a snapshot is due. */
  untilSnapshot: number;
}

/** Keeps the folded state of recently used streams, so that a command costs no more as its stream grows. */
export class Aggregates<State, T extends EventType> {
  private readonly mutex = new KeyedMutex();
  private readonly cache: LRUCache<string, Progress<State>>;

  constructor(
    private readonly log: EventLog,
    private readonly fold: Fold<State, T>,
    max = 100,
  ) {
    this.cache = new LRUCache({ max });
  }

  /** The stream's latest state. A later command may change it in place, so take what you need at once. */
  load(stream: Stream): Promise<Folded<State>> {
    return this.mutex.run(streamKey(stream), async () => {
      const { state, head } = await this.catchUp(stream);
      return { state, head };
    });
  }

  /** The state as it was at a version that the stream has. */
  async loadAt(stream: Stream, version: number): Promise<Folded<State>> {
    return this.readOn(stream, await this.startingPoint(stream, version), version);
  }

  /**
   * Appends what `decide` makes of the latest state, deciding again if another writer got in first.
   * `afterCommit` sees the new state, if there is one, before any other command can change it.
   */
  execute(
    stream: Stream,
    cause: Cause,
    decide: Decide<State, T>,
    afterCommit?: (folded: Folded<State>) => Promise<void>,
  ): Promise<Folded<State> & { events: StoredEvent<T>[] }> {
    const { codec } = this.fold;
    return this.mutex.run(streamKey(stream), () =>
      retryOnConflict(stream, async () => {
        const progress = await this.catchUp(stream);
        const decided = await decide(progress.state, progress.head);
        const encoded = codec ? await codec.encode(stream, decided, cause) : (decided as NewEvent[]);
        const { events: stored, head } = await this.log.append(stream, progress.head, encoded, cause);
        const events = codec ? await codec.decode(stream, stored, decided) : (stored as StoredEvent<T>[]);
        for (const event of events) this.apply(progress, event);
        progress.head = head;
        if (head.version) this.cache.set(streamKey(stream), progress);
        const snapshot = this.isSnapshotDue(progress) ? this.snapshot(stream, progress) : undefined;
        if (afterCommit && events.length) await afterCommit(progress);
        if (snapshot) await snapshot;
        return { state: progress.state, head, events };
      }),
    );
  }

  private async catchUp(stream: Stream): Promise<Progress<State>> {
    const key = streamKey(stream);
    if (this.log.erased.has(stream)) {
      this.cache.delete(key);
      return this.empty();
    }
    const progress = this.cache.get(key) ?? (await this.startingPoint(stream, Infinity));
    await this.readOn(stream, progress, Infinity).catch((error: unknown) => {
      // The state may have been left part of the way through a page.
      this.cache.delete(key);
      throw error;
    });
    if (progress.head.version) this.cache.set(key, progress);
    return progress;
  }

  private empty(): Progress<State> {
    return { state: this.fold.initial(), head: EMPTY, untilSnapshot: LEAST_SIZE_BETWEEN_SNAPSHOTS };
  }

  private async startingPoint(stream: Stream, version: number): Promise<Progress<State>> {
    const found = await this.fold.snapshots?.nearest(stream, version);
    return found ? { state: found.state, head: found.head, untilSnapshot: gapAfter(found.size) } : this.empty();
  }

  /** Folds on to a version or the stream's end, and makes up for any snapshots that are missing on the way. */
  private async readOn(stream: Stream, progress: Progress<State>, version: number): Promise<Progress<State>> {
    const { codec } = this.fold;
    const writes: Promise<unknown>[] = [];
    let last: StoredEvent<T> | undefined;
    for await (const page of this.log.pages(stream, progress.head.version, version)) {
      for (const event of codec ? await codec.decode(stream, page) : (page as StoredEvent<T>[])) {
        // Only between commits: one large commit would otherwise get many snapshots that nobody loads.
        if (last && last.commit !== event.commit && this.isSnapshotDue(progress)) {
          progress.head = headOf(last);
          writes.push(this.snapshot(stream, progress));
        }
        this.apply(progress, (last = event));
      }
      progress.head = headOf(last);
    }
    if (this.isSnapshotDue(progress)) writes.push(this.snapshot(stream, progress));
    if (writes.length) await Promise.all(writes);
    return progress;
  }

  private apply(progress: Progress<State>, event: StoredEvent<T>): void {
    progress.state = this.fold.evolve(progress.state, event);
    progress.untilSnapshot -= event.line.length;
  }

  private isSnapshotDue({ untilSnapshot }: Progress<State>): boolean {
    return untilSnapshot <= 0 && this.fold.snapshots !== undefined;
  }

  private snapshot(stream: Stream, progress: Progress<State>): Promise<unknown> {
    const { size, written } = this.fold.snapshots!.save(stream, progress);
    progress.untilSnapshot = gapAfter(size);
    return written;
  }
}

const gapAfter = (snapshotSize: number): number => Math.max(snapshotSize, LEAST_SIZE_BETWEEN_SNAPSHOTS);
