import { LRUCache } from 'lru-cache';
import {
  EventLog,
  parseEvent,
  streamKey,
  VersionConflict,
  type ReadRange,
  type StoredLine,
  type StreamRange,
} from '@greenroom/backend';
import type { EventType, StoredEvent, Stream, Subscriptions } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';
import { ChunkReader } from './mongodb/chunk-reader.ts';
import { linesAfter, pack } from './mongodb/chunk.ts';
import { CommitWriter } from './mongodb/commit-writer.ts';
import type { Database } from './mongodb/database.ts';
import { afterTenant, firstVersionOf, joinId, startingWith, streamOfChunk } from './mongodb/ids.ts';
import type { AppendNotifications } from './nats/append-notifications.ts';
import type { WorkQueue } from './nats/work-queue.ts';
import { awaitPing } from './ping.ts';

const SCANNED_CHUNKS = 200;

export class ClusterEventLog extends EventLog {
  private readonly writer: CommitWriter;
  private readonly reader: ChunkReader;
  /** For each recent stream, a version at which a chunk is known to end. */
  private readonly boundaries = new LRUCache<string, number>({ max: 20_000 });

  constructor(
    private readonly database: Database,
    private readonly queue: WorkQueue,
    private readonly notifications: AppendNotifications,
    private readonly subscriptions: Subscriptions,
  ) {
    super();
    this.writer = new CommitWriter(database);
    this.reader = new ChunkReader(database);
  }

  async write(events: readonly StoredEvent[]): Promise<void> {
    const [first] = events;
    if (!first) return;
    const after = first.version - 1;
    const { chunks, deliveries } = pack(events, this.subscriptions);
    // A chunk's id holds its first version, so the unique index cannot refuse a commit that starts in the middle of
    // another chunk. Unless `after` is known to end a chunk, check it against the stream's head.
    const mayFollow = this.isBoundary(first, after) || (await this.reader.last(first))?.last === after;
    if (!mayFollow || !(await this.writer.insert(chunks))) throw new VersionConflict(first.stream, after);

    this.boundaries.set(streamKey(first), after + events.length);
    for (const delivery of deliveries) this.queue.send(delivery);
    this.notifications.send(first);
  }

  async read<T extends EventType>(stream: Stream, { after = 0, limit = Infinity }: ReadRange = {}) {
    const chunks = await this.reader.find({ stream, after, limit, isAtBoundary: this.isBoundary(stream, after) });
    const last = chunks.at(-1);
    if (last) this.boundaries.set(streamKey(stream), last.last);
    return linesAfter(chunks, after, limit).map(parseEvent) as StoredEvent<T>[];
  }

  async last<T extends EventType>(stream: Stream) {
    const chunk = await this.reader.last(stream);
    if (!chunk) return undefined;
    this.boundaries.set(streamKey(stream), chunk.last);
    return parseEvent(chunk.lines[0]!) as StoredEvent<T>;
  }

  async firstEvents<T extends EventType>(tenant: string, streams: string[]) {
    const lines = await this.reader.firstLines(tenant, streams);
    return lines.map((line) => (line === undefined ? line : (parseEvent(line) as StoredEvent<T>)));
  }

  streams(tenant: string, range: StreamRange): Promise<string[]> {
    return this.reader.streams(tenant, range);
  }

  watch(stream: Stream, onAppend: () => void): () => void {
    return this.notifications.watch(stream, onAppend);
  }

  async erase(tenant: string, prefix: string): Promise<void> {
    await this.database.withRetries(() =>
      this.database.chunks.deleteMany({ _id: startingWith(joinId(tenant, prefix)) }),
    );
  }

  async overwrite(events: readonly StoredEvent[]): Promise<void> {
    const [first] = events;
    if (!first) return;
    const after = first.version - 1;
    const limit = events.at(-1)!.version - after;
    const chunks = await this.reader.find({ stream: first, after, limit, isAtBoundary: false });
    const updates = chunks.flatMap(({ _id, last, lines }) => {
      const start = last - lines.length + 1;
      const held = events.filter(({ version }) => version >= start && version <= last);
      const $set = Object.fromEntries(held.map(({ version, line }) => [`lines.${version - start}`, line]));
      return held.length ? { updateOne: { filter: { _id }, update: { $set } } } : [];
    });
    if (updates.length) await this.database.withRetries(() => this.database.chunks.bulkWrite(updates));
  }

  async tenantAfter(tenant: string): Promise<string | undefined> {
    const options = { sort: { _id: 1 }, projection: { _id: 1 } } as const;
    const next = await this.database.withRetries(() =>
      this.database.chunks.findOne({ _id: { $gte: afterTenant(tenant) } }, options),
    );
    return next ? streamOfChunk(next._id).tenant : undefined;
  }

  async *scan(tenant: string): AsyncGenerator<StoredLine[]> {
    for (let $gt = joinId(tenant, ''); ;) {
      const filter = { _id: { $gt, $lt: afterTenant(tenant) } };
      const chunks = await this.database.withRetries(() =>
        this.database.chunks.find(filter, { sort: { _id: 1 }, limit: SCANNED_CHUNKS }).toArray(),
      );
      if (!chunks.length) return;
      $gt = chunks.at(-1)!._id;
      yield chunks.flatMap(({ _id, last, lines }) => {
        const { stream } = streamOfChunk(_id);
        const first = firstVersionOf(_id);
        // Readers go by both the id and `last`. Where the two disagree, the lines have no version that could be right.
        const isWhole = first + lines.length - 1 === last;
        return lines.map((line, index) => ({ stream, version: isWhole ? first + index : 0, line }));
      });
    }
  }

  async backUp(): Promise<never> {
    throw new Refusal('invalid', "A cluster's data is in MongoDB. Back it up there, as docs/operating.md describes.");
  }

  override ping(): Promise<void> {
    return awaitPing('MongoDB', this.database.ping());
  }

  private isBoundary(stream: Stream, version: number): boolean {
    return version === 0 || this.boundaries.get(streamKey(stream)) === version;
  }
}
