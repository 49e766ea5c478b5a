import type { DatabaseSync, SQLInputValue, SQLOutputValue } from 'node:sqlite';
import {
  DocumentStore,
  endOfPrefix,
  type Collection,
  type DocumentQuery,
  type Removal,
  type StoredDocument,
} from '@greenroom/backend';
import type { GroupCommit } from './group-commit.ts';

const IN_COLLECTION = 'FROM documents WHERE tenant = ? AND collection = ?';

type Condition = [sql: string, ...values: SQLInputValue[]];

const matching = (where: object = {}) =>
  Object.entries(where).flatMap(([field, value]): Condition[] => (value === undefined ? [] : [['value ->> ? = ?', field, value as SQLInputValue]]));

const sqlOf = (conditions: Condition[]) => conditions.map(([sql]) => sql).join(' AND ');
const valuesOf = (conditions: Condition[]) => conditions.flatMap(([, ...values]) => values);

const documentOf = <T>(row: Record<string, SQLOutputValue>): StoredDocument<T> => ({
  key: row.key as string,
  version: row.version as number,
  value: JSON.parse(row.value as string) as T,
});

export class SqliteDocumentStore extends DocumentStore {
  private readonly sql;

  constructor(
    private readonly database: DatabaseSync,
    private readonly commits: GroupCommit,
  ) {
    super();
    this.sql = {
      get: database.prepare(`SELECT key, version, value ${IN_COLLECTION} AND key = ?`),
      put: database.prepare(`
        INSERT INTO documents VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET version = excluded.version, value = excluded.value WHERE excluded.version > version`),
    };
  }

  async get<T>(tenant: string, collection: Collection<T>, key: string) {
    const row = this.sql.get.get(tenant, collection, key);
    return row && documentOf<T>(row);
  }

  async list<T>(tenant: string, collection: Collection<T>, query: DocumentQuery<T>) {
    const { prefix = '', after, descending, where, contains, limit } = query;
    // The cursor comes first, because SQLite seeks the index by the first bound that it finds on each side.
    const conditions: Condition[] = [];
    if (after !== undefined) conditions.push([descending ? 'key < ?' : 'key > ?', after]);
    conditions.push(['key >= ?', prefix], ['key < ?', endOfPrefix(prefix)], ...matching(where));
    if (contains) conditions.push(['instr(value ->> ?, ?)', contains.field, contains.text]);

    const filter = sqlOf(conditions);
    return this.database
      .prepare(
        `SELECT key, version, value ${IN_COLLECTION} AND ${filter} ORDER BY key ${descending ? 'DESC' : 'ASC'} LIMIT ?`,
      )
      .all(tenant, collection, ...valuesOf(conditions), limit)
      .map(documentOf<T>);
  }

  put<T>(tenant: string, collection: Collection<T>, { key, version, value }: StoredDocument<T>): Promise<boolean> {
    const json = JSON.stringify(value);
    return this.commits.write(() => this.sql.put.run(tenant, collection, key, version, json).changes > 0);
  }

  async remove<T>(tenant: string, collection: Collection<T>, which: Removal<T>) {
    const conditions: Condition[] =
      'key' in which ? [['key = ?', which.key]] : [['key BETWEEN ? AND ?', which.prefix, endOfPrefix(which.prefix)], ...matching(which.where)];
    const remove = this.database.prepare(`DELETE ${IN_COLLECTION} AND ${sqlOf(conditions)}`);
    await this.commits.write(() => remove.run(tenant, collection, ...valuesOf(conditions)));
  }

  erase(tenant: string): Promise<void> {
    return this.commits.wipe(() => this.database.prepare('DELETE FROM documents WHERE tenant = ?').run(tenant));
  }
}
