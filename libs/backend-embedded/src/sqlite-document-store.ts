import type { SQLInputValue } from 'node:sqlite';
import {
  DocumentStore,
  endOfPrefix,
  type Collection,
  type DocumentQuery,
  type Removal,
  type StoredDocument,
} from '@greenroom/backend';
import type { StoreThread } from './store-thread.ts';

const IN_COLLECTION = 'FROM documents WHERE tenant = ? AND collection = ?';
const PUT = `
  INSERT INTO documents VALUES (?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET version = excluded.version, value = excluded.value WHERE excluded.version > version`;

type Condition = [sql: string, ...values: SQLInputValue[]];

const matching = (where: object = {}) =>
  Object.entries(where).flatMap(([field, value]): Condition[] =>
    value === undefined ? [] : [['value ->> ? = ?', field, value as SQLInputValue]],
  );

const sqlOf = (conditions: Condition[]) => conditions.map(([sql]) => sql).join(' AND ');
const valuesOf = (conditions: Condition[]) => conditions.flatMap(([, ...values]) => values);

export class SqliteDocumentStore extends DocumentStore {
  constructor(private readonly store: StoreThread) {
    super();
  }

  async get<T>(tenant: string, collection: Collection<T>, key: string) {
    return (await this.select<T>('key = ?', tenant, collection, key))[0];
  }

  async list<T>(tenant: string, collection: Collection<T>, query: DocumentQuery<T>) {
    const { prefix = '', after, descending, where, contains, limit } = query;
    // The cursor comes first, because SQLite seeks the index by the first bound that it finds on each side.
    const conditions: Condition[] = [];
    if (after !== undefined) conditions.push([descending ? 'key < ?' : 'key > ?', after]);
    conditions.push(['key >= ?', prefix], ['key < ?', endOfPrefix(prefix)], ...matching(where));
    if (contains) conditions.push(['instr(value ->> ?, ?)', contains.field, contains.text]);

    const filter = `${sqlOf(conditions)} ORDER BY key ${descending ? 'DESC' : 'ASC'} LIMIT ?`;
    return this.select<T>(filter, tenant, collection, ...valuesOf(conditions), limit);
  }

  async put<T>(tenant: string, collection: Collection<T>, { key, version, value }: StoredDocument<T>) {
    return (await this.store.write('change', PUT, tenant, collection, key, version, JSON.stringify(value))) > 0;
  }

  async remove<T>(tenant: string, collection: Collection<T>, which: Removal<T>) {
    const conditions: Condition[] =
      'key' in which
        ? [['key = ?', which.key]]
        : [['key BETWEEN ? AND ?', which.prefix, endOfPrefix(which.prefix)], ...matching(which.where)];
    await this.store.write(
      'change',
      `DELETE ${IN_COLLECTION} AND ${sqlOf(conditions)}`,
      tenant,
      collection,
      ...valuesOf(conditions),
    );
  }

  async erase(tenant: string): Promise<void> {
    await this.store.write('change', 'DELETE FROM documents WHERE tenant = ?', tenant);
    await this.store.call('scrub');
  }

  private async select<T>(filter: string, ...values: SQLInputValue[]): Promise<StoredDocument<T>[]> {
    const rows = await this.store.call('rows', `SELECT key, version, value ${IN_COLLECTION} AND ${filter}`, ...values);
    return (rows as [string, number, string][]).map(([key, version, json]) => ({
      key,
      version,
      value: JSON.parse(json) as T,
    }));
  }
}
