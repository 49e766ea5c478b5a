import { setTimeout } from 'node:timers/promises';
import mongoose, { type Connection, type mongo } from 'mongoose';
import { Refusal } from '@greenroom/errors';
import type { ClusterOptions, Warn } from '../cluster-options.ts';
import type { Chunk } from './chunk.ts';
import { connect } from './connect.ts';

/** Long enough for a restart or an election. */
const RETRY_FOR_MS = 60_000;
export const DUPLICATE_KEY = 11000;
const TRANSACTION_TOO_LARGE = 388;
// BadValue, Unauthorized, AuthenticationFailed and BSONObjectTooLarge: trying again cannot help.
const PERMANENT = new Set<unknown>([2, 13, 18, 10334]);

export const HAS_OWED = { owed: { $gt: '' } };

export interface DocumentRecord {
  _id: string;
  version: number;
  /** A unique id for the write, by which a writer that timed out can tell whether it succeeded. */
  write: string;
  /** As text, since BSON cannot hold every key that JSON can. */
  json: string;
  /** The value's top-level texts and numbers, for queries. */
  fields: Record<string, unknown>;
}

export const codeOf = (error: unknown): unknown => (error as { code?: unknown }).code;

/** The collections. Only what a majority has journaled is acknowledged or read, so a failover loses nothing. */
export class Database {
  readonly chunks: mongo.Collection<Chunk>;
  readonly documents: mongo.Collection<DocumentRecord>;
  private isClosed = false;

  private constructor(
    readonly connection: Connection,
    private readonly warn: Warn,
  ) {
    const database = connection.getClient().db(connection.name);
    this.chunks = database.collection('commits');
    this.documents = database.collection('documents');
  }

  static async open({ mongodbUrl, warn }: ClusterOptions): Promise<Database> {
    const database = new Database(await connect(mongodbUrl), warn);
    await database.withRetries(() => database.chunks.createIndex({ owed: 1 }, { partialFilterExpression: HAS_OWED }));
    return database;
  }

  /**
   * Tries an operation until it works, for up to a minute. `isRepeat` means that an earlier try may have taken effect.
   */
  async withRetries<T>(operation: (isRepeat: boolean) => Promise<T>): Promise<T> {
    const deadline = Date.now() + RETRY_FOR_MS;
    for (let tries = 0; ; tries++) {
      try {
        return await operation(tries > 0);
      } catch (error) {
        if (codeOf(error) === TRANSACTION_TOO_LARGE)
          throw new Refusal(
            'too_large',
            "This change is too large for MongoDB's cache. Split it, or enlarge the cache.",
          );
        if (this.isClosed || PERMANENT.has(codeOf(error))) throw error;
        // The driver's errors can carry the documents that were being written.
        this.warn(String(error), 'MongoDB failed');
        if (Date.now() > deadline) throw new Refusal('unavailable', 'The database does not answer. Try again later.');
      }
      await setTimeout(Math.min(25 * 2 ** tries, 1000));
    }
  }

  async ping(): Promise<void> {
    await this.chunks.findOne({ _id: '' });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.connection.close();
  }
}

/** The indexes in an unordered bulk write that met a duplicate key. Any other error or uncertain outcome is thrown. */
export async function duplicatesIn(write: Promise<unknown>, size: number): Promise<number[]> {
  try {
    await write;
    return [];
  } catch (error) {
    if (!(error instanceof mongoose.mongo.MongoBulkWriteError)) throw error;
    const { result } = error;
    const duplicates = result.getWriteErrors().filter(({ code }) => code === DUPLICATE_KEY);
    const accountedFor = result.insertedCount + result.upsertedCount + result.matchedCount + duplicates.length;
    if (accountedFor !== size || result.getWriteConcernError()) throw error;
    return duplicates.map(({ index }) => index);
  }
}
