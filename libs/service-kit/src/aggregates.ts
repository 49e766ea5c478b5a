import { LRUCache } from 'lru-cache';
import { EMPTY, headOf, streamKey, retryOnConflict, type EventLog } from '@greenroom/backend';
import type { Cause, EventType, Head, NewEvent, StoredEvent, Stream } from '@greenroom/contracts';
import { KeyedMutex } from './keyed-mutex.ts';

export interface Fold<State, T extends EventType> {
  initial: () => State;
  /** May change the state in place: it is only ever given committed events, once each. */
  evolve: (state: State, event: StoredEvent<T>) => State;
}

export interface Folded<State> {
  state: State;
  head: Head;
}

/** Keeps the folded state of recently used streams, so that a command costs no more as its stream grows. */
export class Aggregates<State, T extends EventType> {
  private readonly mutex = new KeyedMutex();
  private readonly cache: LRUCache<string, Folded<State>>;

  constructor(
    private readonly log: EventLog,
    private readonly fold: Fold<State, T>,
    max = 100,
  ) {
    this.cache = new LRUCache({ max });
  }

  /** The stream's latest state. A later command may change it in place, so take what you need at once. */
  load(stream: Stream): Promise<Folded<State>> {
    return this.mutex.run(streamKey(stream), () => this.catchUp(stream));
  }

  /** Appends what `decide` makes of the latest state, deciding again if another writer got in first. */
  execute(
    stream: Stream,
    cause: Cause,
    decide: (state: State, head: Head) => NewEvent<T>[] | Promise<NewEvent<T>[]>,
  ): Promise<Folded<State> & { events: StoredEvent<T>[] }> {
    return this.mutex.run(streamKey(stream), () =>
      retryOnConflict(stream, async () => {
        const folded = await this.catchUp(stream);
        const decided = await decide(folded.state, folded.head);
        const { events, head } = await this.log.append(stream, folded.head, decided, cause);
        return { ...this.advance(stream, folded, events, head), events };
      }),
    );
  }

  private async catchUp(stream: Stream): Promise<Folded<State>> {
    if (this.log.erased.has(stream)) {
      this.cache.delete(streamKey(stream));
      return { state: this.fold.initial(), head: EMPTY };
    }
    let folded = this.cache.get(streamKey(stream)) ?? { state: this.fold.initial(), head: EMPTY };
    for await (const events of this.log.pages<T>(stream, folded.head.version)) {
      folded = this.advance(stream, folded, events, headOf(events.at(-1)));
    }
    return folded;
  }

  private advance(stream: Stream, { state }: Folded<State>, events: StoredEvent<T>[], head: Head): Folded<State> {
    const folded = { state: events.reduce((next, event) => this.fold.evolve(next, event), state), head };
    if (head.version) this.cache.set(streamKey(stream), folded);
    return folded;
  }
}
