import { Coalescer } from '../coalescer.ts';
import type { Chunk } from './chunk.ts';
import { codeOf, DUPLICATE_KEY, duplicatesIn, type Database } from './database.ts';

const MAX_GROUP = 1000;

/** Stores commits. Those of one chunk, which is nearly all, share an insert and a journal flush across streams. */
export class CommitWriter {
  private readonly group = new Coalescer((chunks: Chunk[]) => this.insertGroup(chunks), MAX_GROUP);

  constructor(private readonly database: Database) {}

  /** Stores all of a commit's chunks or none. False means that another commit already has those versions. */
  insert(chunks: Chunk[]): Promise<boolean> {
    return chunks.length === 1 ? this.group.add(chunks[0]!) : this.insertAtomically(chunks);
  }

  private insertGroup(chunks: Chunk[]): Promise<boolean[]> {
    return this.database.withRetries(async (isRepeat) => {
      const duplicates = await duplicatesIn(this.database.chunks.insertMany(chunks, { ordered: false }), chunks.length);
      if (isRepeat && duplicates.length) return this.areStored(chunks);
      return chunks.map((_, index) => !duplicates.includes(index));
    });
  }

  private insertAtomically(chunks: Chunk[]): Promise<boolean> {
    const client = this.database.connection.getClient();
    return this.database.withRetries(async (isRepeat) => {
      try {
        await client.withSession((session) =>
          session.withTransaction(() => this.database.chunks.insertMany(chunks, { session })),
        );
        return true;
      } catch (error) {
        if (codeOf(error) !== DUPLICATE_KEY) throw error;
        return isRepeat && (await this.areStored(chunks.slice(0, 1))).every(Boolean);
      }
    });
  }

  /** A write that timed out may have succeeded, so a duplicate key may be our own commit. The commit id tells. */
  private async areStored(chunks: Chunk[]): Promise<boolean[]> {
    const stored = await this.database.chunks
      .find({ _id: { $in: chunks.map(({ _id }) => _id) } }, { projection: { commit: 1 } })
      .toArray();
    const commits = new Map(stored.map(({ _id, commit }) => [_id, commit]));
    if (chunks.some(({ _id }) => !commits.has(_id))) throw new Error('A majority does not have the commit yet.');
    return chunks.map(({ _id, commit }) => commits.get(_id) === commit);
  }
}
