import type { Delivery } from '../delivery.ts';
import { owedMark } from './chunk.ts';
import { HAS_OWED, type Database } from './database.ts';
import { startingWith } from './ids.ts';

/** The deliveries that are still owed. It is this record, not JetStream's, that says whether one is done. */
export class Outbox {
  constructor(private readonly database: Database) {}

  async *owedTo(consumer: string): AsyncGenerator<Delivery[]> {
    const prefix = `${consumer}@`;
    const filter = { $and: [HAS_OWED, { owed: { $elemMatch: startingWith(prefix) } }] };
    for await (const { _id, owed = [] } of this.database.chunks.find(filter, { projection: { owed: 1 } })) {
      const marks = owed.filter((mark) => mark.startsWith(prefix));
      yield marks.map((mark) => ({ consumer, chunk: _id, version: Number(mark.slice(prefix.length)) }));
    }
  }

  async markDone(deliveries: readonly Delivery[]): Promise<void> {
    const byChunk = Map.groupBy(deliveries, ({ chunk }) => chunk).entries();
    const chunks = byChunk.map(([id, done]) => ({ id, marks: done.map(owedMark) }));
    // Most chunks owe the same one mark, and one statement for them all costs far less than one for each.
    const updates = [...Map.groupBy(chunks, ({ marks }) => marks.join()).values()].map((alike) => ({
      updateMany: {
        filter: { _id: { $in: alike.map(({ id }) => id) } },
        update: { $pullAll: { owed: alike[0]!.marks } },
      },
    }));
    await this.database.withRetries(() => this.database.chunks.bulkWrite(updates, { ordered: false }));
  }
}
