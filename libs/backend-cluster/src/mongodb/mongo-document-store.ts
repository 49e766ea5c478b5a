import { randomUUID } from 'node:crypto';
import type { mongo } from 'mongoose';
import {
  DocumentStore,
  type Collection,
  type DocumentQuery,
  type Removal,
  type StoredDocument,
} from '@greenroom/backend';
import { Coalescer } from '../coalescer.ts';
import { sizeWithinLimit } from './chunk.ts';
import { duplicatesIn, type Database, type DocumentRecord } from './database.ts';
import { joinId, startingWith } from './ids.ts';

const MAX_GROUP = 1000;
const projection = { version: 1, json: 1 };

const documentOf = <T>(key: string, { version, json }: DocumentRecord): StoredDocument<T> => ({
  key,
  version,
  value: JSON.parse(json) as T,
});

const isQueryable = ([name, value]: [string, unknown]) =>
  (typeof value === 'string' || typeof value === 'number') && /^[a-z]\w*$/i.test(name);

const fieldsOf = (value: unknown) =>
  typeof value === 'object' && value ? Object.fromEntries(Object.entries(value).filter(isQueryable)) : {};

const matching = (where: object = {}) =>
  Object.fromEntries(
    Object.entries(where).flatMap(([field, $eq]: [string, unknown]) =>
      $eq === undefined ? [] : [[`fields.${field}`, { $eq }]],
    ),
  );

export class MongoDocumentStore extends DocumentStore {
  private readonly reads = new Coalescer((ids: string[]) => this.findAll(ids), MAX_GROUP);
  private readonly writes = new Coalescer((records: DocumentRecord[]) => this.putAll(records), MAX_GROUP);

  constructor(private readonly database: Database) {
    super();
  }

  async get<T>(tenant: string, collection: Collection<T>, key: string) {
    const record = await this.reads.add(joinId(tenant, collection, key));
    return record && documentOf<T>(key, record);
  }

  async list<T>(tenant: string, collection: Collection<T>, query: DocumentQuery<T>) {
    const { prefix = '', after, descending, where, contains, limit } = query;
    const base = joinId(tenant, collection, '');
    const $and: mongo.Filter<DocumentRecord>[] = [{ _id: startingWith(base + prefix) }, matching(where)];
    if (after !== undefined) $and.push({ _id: { [descending ? '$lt' : '$gt']: base + after } });
    if (contains) {
      const place = { $indexOfBytes: [`$fields.${contains.field}`, { $literal: contains.text }] };
      $and.push({ $expr: { $gte: [place, 0] } });
    }
    const options = { projection, sort: { _id: descending ? -1 : 1 }, limit, batchSize: limit } as const;
    const records = await this.database.withRetries(() => this.database.documents.find({ $and }, options).toArray());
    return records.map((record) => documentOf<T>(record._id.slice(base.length), record));
  }

  async put<T>(tenant: string, collection: Collection<T>, { key, version, value }: StoredDocument<T>) {
    const [json, fields] = [JSON.stringify(value), fieldsOf(value)];
    sizeWithinLimit(`An entry of ${collection}`, json + JSON.stringify(fields));
    return this.writes.add({ _id: joinId(tenant, collection, key), version, write: randomUUID(), json, fields });
  }

  async remove<T>(tenant: string, collection: Collection<T>, which: Removal<T>) {
    const base = joinId(tenant, collection, '');
    const filter =
      'key' in which ? { _id: base + which.key } : { _id: startingWith(base + which.prefix), ...matching(which.where) };
    await this.database.withRetries(() => this.database.documents.deleteMany(filter));
  }

  async erase(tenant: string): Promise<void> {
    await this.database.withRetries(() =>
      this.database.documents.deleteMany({ _id: startingWith(joinId(tenant, '')) }),
    );
  }

  private async findAll(ids: string[], options: mongo.FindOptions = { projection }) {
    const found = await this.database.withRetries(() =>
      this.database.documents.find({ _id: { $in: ids } }, { ...options, batchSize: MAX_GROUP + 1 }).toArray(),
    );
    const byId = new Map(found.map((record) => [record._id, record]));
    return ids.map((id) => byId.get(id));
  }

  private async putAll(records: DocumentRecord[]): Promise<boolean[]> {
    // Where the stored version is not older the filter matches nothing, and the upsert meets a duplicate key.
    const upserts = records.map((replacement) => ({
      replaceOne: {
        filter: { _id: replacement._id, version: { $lt: replacement.version } },
        replacement,
        upsert: true,
      },
    }));
    const refused = await this.database.withRetries(() =>
      duplicatesIn(this.database.documents.bulkWrite(upserts, { ordered: false }), records.length),
    );
    if (!refused.length) return records.map(() => true);

    const stored = await this.findAll(
      records.map(({ _id }) => _id),
      { projection: { version: 1, write: 1 } },
    );
    return Promise.all(
      records.map(async (record, index) => {
        const winner = stored[index];
        if (!refused.includes(index) || winner?.write === record.write) return true;
        // Two first writes can race, and the later version may be the one that lost.
        return winner && winner.version >= record.version ? false : this.writes.add(record);
      }),
    );
  }
}
