import { randomUUID } from 'node:crypto';
import type { Cause, EventType, Head, NewEvent, StoredEvent, Stream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { chain, EMPTY } from './envelope.ts';
import { Erased } from './erased.ts';

/** Someone else appended to the stream first. */
export class VersionConflict extends Error {
  override name = 'VersionConflict';

  constructor(
    readonly stream: string,
    readonly expected: number,
  ) {
    super(`${stream} has moved past version ${expected}.`);
  }
}

export interface ReadRange {
  /** Events past this version. Default: from the first. */
  after?: number;
  limit?: number;
}

export interface StreamRange {
  prefix: string;
  /** Names past this one. */
  after?: string;
  limit: number;
}

/** An event's line, and where the store keeps it. */
export interface StoredLine {
  stream: string;
  version: number;
  line: string;
}

const PAGE = 500;
// A notification from another process can be lost, so a follower also polls.
const LOOK_AGAIN_MS = 1000;

export function stampOf({ actor, causation, trace }: Cause) {
  return { actor, causation, trace, time: new Date().toISOString(), commit: randomUUID() };
}

export abstract class EventLog {
  /** Nothing more is appended to these, and whoever caches a stream must not serve them. */
  readonly erased = new Erased();

  /** Appends the events as one atomic, durable commit, or throws a VersionConflict if `after` is not the head. */
  async append<T extends EventType>(stream: Stream, after: Head, events: readonly NewEvent<T>[], cause: Cause) {
    this.refuseErased(stream);
    const commit = chain(stream, after, events as readonly NewEvent[], stampOf(cause));
    if (events.length) await this.write(commit.events);
    return commit as { events: StoredEvent<T>[]; head: Head };
  }

  /**
   * Begins many streams with one event each, and leaves alone those that are there already. It is durable but not atomic.
   * It suits streams that are named by their content, of a type that nobody subscribes to or follows.
   */
  async beginAll(firsts: readonly (readonly [Stream, NewEvent])[], cause: Cause): Promise<void> {
    const stamp = stampOf(cause);
    const events = firsts.map(([stream, event]) => {
      this.refuseErased(stream);
      return chain(stream, EMPTY, [event], stamp).events[0]!;
    });
    if (events.length) await this.writeFirstEvents(events);
  }

  /** Stores the already chained events of `beginAll`. */
  async writeFirstEvents(events: readonly StoredEvent[]): Promise<void> {
    const ignoreConflict = (error: unknown) => {
      if (!(error instanceof VersionConflict)) throw error;
    };
    await Promise.all(events.map((event) => this.write([event]).catch(ignoreConflict)));
  }

  /** Stores consecutive, already chained events of one stream, all or none, and has them delivered. */
  abstract write(events: readonly StoredEvent[]): Promise<void>;

  abstract read<T extends EventType = EventType>(stream: Stream, range?: ReadRange): Promise<StoredEvent<T>[]>;

  abstract last<T extends EventType = EventType>(stream: Stream): Promise<StoredEvent<T> | undefined>;

  /** The first event of each of a tenant's streams, in the same order. */
  abstract firstEvents<T extends EventType>(tenant: string, streams: string[]): Promise<(StoredEvent<T> | undefined)[]>;

  /** The names of a tenant's streams, in order. */
  abstract streams(tenant: string, range: StreamRange): Promise<string[]>;

  /** Calls `onAppend` when the stream may have grown, until the returned function is called. */
  abstract watch(stream: Stream, onAppend: () => void): () => void;

  /** Removes a tenant's streams whose names have the prefix, and their pending deliveries. */
  abstract erase(tenant: string, prefix: string): Promise<void>;

  /** Puts these in place of the events of the same versions, all of one stream and in order. Only erasure may. */
  abstract overwrite(events: readonly StoredEvent[]): Promise<void>;

  /** The next tenant, in order, that has any event. */
  abstract tenantAfter(tenant: string): Promise<string | undefined>;

  /** All of a tenant's lines by stream and version, straight from the store. It neither parses them nor stops at a gap. */
  abstract scan(tenant: string): AsyncGenerator<StoredLine[]>;

  /** Writes a consistent copy of the whole store to a new file, or refuses if the store has its own tools for that. */
  abstract backUp(file: string): Promise<void>;

  /** Rejects at once if the store cannot be reached. */
  async ping(): Promise<void> {}

  /** Each of a tenant's streams whose name has the prefix, in order. */
  async *allStreams(tenant: string, prefix: string): AsyncGenerator<Stream> {
    for (let after: string | undefined = ''; after !== undefined;) {
      const page = await this.streams(tenant, { prefix, after, limit: PAGE });
      yield* page.map((stream) => ({ tenant, stream }));
      after = page[PAGE - 1];
    }
  }

  /** Reads to the stream's present end, or to the version `last`, a page at a time. */
  async *pages<T extends EventType = EventType>(
    stream: Stream,
    after = 0,
    last = Infinity,
  ): AsyncGenerator<StoredEvent<T>[]> {
    for (let version = after; version < last; version += PAGE) {
      const page = await this.read<T>(stream, { after: version, limit: Math.min(PAGE, last - version) });
      if (page.length) yield page;
      if (page.length < PAGE) return;
    }
  }

  /** Reads to the stream's end and then as it grows, with no gap or repeat, until the signal aborts. */
  async *follow<T extends EventType = EventType>(
    stream: Stream,
    after: number,
    signal: AbortSignal,
  ): AsyncGenerator<StoredEvent<T>[]> {
    let grown = Promise.withResolvers<void>();
    const onAppend = () => grown.resolve();
    const unwatch = this.watch(stream, onAppend);
    const timer = setInterval(onAppend, LOOK_AGAIN_MS).unref();
    signal.addEventListener('abort', onAppend);
    try {
      for (let version = after; !signal.aborted; await grown.promise) {
        grown = Promise.withResolvers();
        for await (const page of this.pages<T>(stream, version)) {
          version += page.length;
          yield page;
        }
      }
    } finally {
      unwatch();
      clearInterval(timer);
      signal.removeEventListener('abort', onAppend);
    }
  }

  private refuseErased(stream: Stream): void {
    if (this.erased.has(stream)) throw new Refusal('not_found', `${stream.stream} has been erased.`);
  }
}

export const streamKey = ({ tenant, stream }: Stream): string => `${tenant}/${stream}`;
