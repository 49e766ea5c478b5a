import type { DatabaseSync, SQLInputValue, SQLOutputValue } from 'node:sqlite';
import {
  DocumentStore,
  endOfPrefix,
  type Collection,
  type DocumentQuery,
  type StoredDocument,
} from '@greenroom/backend';
import type { GroupCommit } from './group-commit.ts';

const IN_COLLECTION = 'FROM documents WHERE tenant = ? AND collection = ?';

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
      remove: database.prepare(`DELETE ${IN_COLLECTION} AND key BETWEEN ? AND ?`),
    };
  }

  async get<T>(tenant: string, collection: Collection<T>, key: string) {
    const row = this.sql.get.get(tenant, collection, key);
    return row && documentOf<T>(row);
  }

  async list<T>(tenant: string, collection: Collection<T>, query: DocumentQuery<T>) {
    const { prefix = '', after, descending, where = {}, contains, limit } = query;
    // The cursor comes first, because SQLite seeks the index by the first bound that it finds on each side.
    const conditions: [sql: string, ...values: SQLInputValue[]][] = [];
    if (after !== undefined) conditions.push([descending ? 'key < ?' : 'key > ?', after]);
    conditions.push(['key >= ?', prefix], ['key < ?', endOfPrefix(prefix)]);
    for (const [field, value] of Object.entries<string | number | undefined>(where)) {
      if (value !== undefined) conditions.push(['value ->> ? = ?', field, value]);
    }
    if (contains) conditions.push(['instr(value ->> ?, ?)', contains.field, contains.text]);

    const filter = conditions.map(([sql]) => sql).join(' AND ');
    return this.database
      .prepare(
        `SELECT key, version, value ${IN_COLLECTION} AND ${filter} ORDER BY key ${descending ? 'DESC' : 'ASC'} LIMIT ?`,
      )
      .all(tenant, collection, ...conditions.flatMap(([, ...values]) => values), limit)
      .map(documentOf<T>);
  }

  put<T>(tenant: string, collection: Collection<T>, { key, version, value }: StoredDocument<T>): Promise<boolean> {
    const json = JSON.stringify(value);
    return this.commits.write(() => this.sql.put.run(tenant, collection, key, version, json).changes > 0);
  }

  async remove(tenant: string, collection: Collection<unknown>, which: { key: string } | { prefix: string }) {
    const [from, to] = 'key' in which ? [which.key, which.key] : [which.prefix, endOfPrefix(which.prefix)];
    await this.commits.write(() => this.sql.remove.run(tenant, collection, from, to));
  }

  erase(tenant: string): Promise<void> {
    return this.commits.wipe(() => this.database.prepare('DELETE FROM documents WHERE tenant = ?').run(tenant));
  }
}
