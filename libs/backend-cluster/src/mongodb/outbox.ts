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

  async settle(deliveries: readonly Delivery[]): Promise<void> {
    const updates = [...Map.groupBy(deliveries, ({ chunk }) => chunk)].map(([_id, done]) => ({
      updateOne: { filter: { _id }, update: { $pullAll: { owed: done.map(owedMark) } } },
    }));
    await this.database.persist(() => this.database.chunks.bulkWrite(updates, { ordered: false }));
  }
}
