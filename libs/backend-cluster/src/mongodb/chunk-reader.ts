import { streamKey, type StreamRange } from '@greenroom/backend';
import type { Stream } from '@greenroom/contracts';
import { Coalescer } from '../coalescer.ts';
import { MAX_CHUNK_EVENTS, type Chunk } from './chunk.ts';
import type { Database } from './database.ts';
import { chunkId, FIRST_CHUNK_ID, joinId, startingWith, streamOfChunk } from './ids.ts';

const MAX_GROUP = 200;
const LAST_VERSION = 999_999_999;
const projection = { last: 1, lines: 1 };

export interface ChunkRange {
  stream: Stream;
  after: number;
  limit: number;
  /** Known to be where a chunk ends, which spares looking back for the chunk that holds the next event. */
  isAtBoundary: boolean;
}

function filterOf({ stream, after, limit, isAtBoundary }: ChunkRange) {
  const $lte = chunkId(stream, Math.min(after + limit, LAST_VERSION));
  if (isAtBoundary) return { _id: { $gte: chunkId(stream, after + 1), $lte } };
  return { _id: { $gt: chunkId(stream, Math.max(after + 1 - MAX_CHUNK_EVENTS, 0)), $lte }, last: { $gt: after } };
}

/** Finds chunks by ranges of their ids. Reads that are made together share one query. */
export class ChunkReader {
  private readonly group = new Coalescer((ranges: ChunkRange[]) => this.findAll(ranges), MAX_GROUP);

  constructor(private readonly database: Database) {}

  /** The chunks that hold the range, in order, and perhaps others of the same stream. */
  find(range: ChunkRange): Promise<Chunk[]> {
    return this.group.add(range);
  }

  last(stream: Stream): Promise<Chunk | null> {
    const _id = { $gte: chunkId(stream, 1), $lte: chunkId(stream, LAST_VERSION) };
    const options = { sort: { _id: -1 }, projection: { last: 1, lines: { $slice: -1 } } } as const;
    return this.database.withRetries(() => this.database.chunks.findOne({ _id }, options));
  }

  /** The first line of each stream, in the same order. */
  async firstLines(tenant: string, streams: string[]): Promise<(string | undefined)[]> {
    const ids = streams.map((stream) => chunkId({ tenant, stream }, 1));
    const options = { projection: { lines: { $slice: 1 } }, batchSize: ids.length + 1 };
    const found = await this.database.withRetries(() =>
      this.database.chunks.find({ _id: { $in: ids } }, options).toArray(),
    );
    const lines = new Map(found.map((chunk) => [chunk._id, chunk.lines[0]]));
    return ids.map((id) => lines.get(id));
  }

  async streams(tenant: string, { prefix, after = '', limit }: StreamRange): Promise<string[]> {
    const $gt = chunkId({ tenant, stream: after }, LAST_VERSION);
    const _id = { ...startingWith(joinId(tenant, prefix)), $gt, $regex: FIRST_CHUNK_ID };
    const firsts = await this.database.withRetries(() =>
      this.database.chunks.find({ _id }, { projection: { _id: 1 }, sort: { _id: 1 }, limit }).toArray(),
    );
    return firsts.map((chunk) => streamOfChunk(chunk._id).stream);
  }

  private async findAll(ranges: ChunkRange[]): Promise<Chunk[][]> {
    // Everyone who watches one run asks for the same range.
    const distinct = new Map(
      ranges.map((range) => [`${streamKey(range.stream)} ${range.after} ${range.limit}`, range]),
    );
    const $or = [...distinct.values()].map(filterOf);
    // Without the hint, MongoDB plans each range apart.
    const options = { projection, hint: '_id_', batchSize: 100_000 };
    const found = await this.database.withRetries(() => this.database.chunks.find({ $or }, options).toArray());
    found.sort((one, other) => one.last - other.last);
    const byStream = Map.groupBy(found, ({ _id }) => streamKey(streamOfChunk(_id)));
    return ranges.map(({ stream }) => byStream.get(streamKey(stream)) ?? []);
  }
}
