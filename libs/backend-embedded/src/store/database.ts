import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/** Format 2 has the same tables. It keeps out version 0.1.0, which would skip the events that it does not know. */
const FORMAT = 2;
const SQLITE_BUSY = 5;

const SCHEMA = `
  CREATE TABLE events (
    position INTEGER PRIMARY KEY, tenant TEXT NOT NULL, stream TEXT NOT NULL, version INTEGER NOT NULL,
    line TEXT NOT NULL, UNIQUE (tenant, stream, version)
  ) STRICT;
  CREATE TABLE deliveries (
    position INTEGER NOT NULL, consumer TEXT NOT NULL, PRIMARY KEY (position, consumer)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE documents (
    tenant TEXT NOT NULL, collection TEXT NOT NULL, key TEXT NOT NULL, version INTEGER NOT NULL,
    value TEXT NOT NULL, UNIQUE (tenant, collection, key)
  ) STRICT;`;

export type OpenFailure = 'in use' | 'later format';

/** Opens a data folder's database for this process alone. The lock dies with the process. */
export function openDatabase(dataDir: string): DatabaseSync | OpenFailure {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(join(dataDir, 'greenroom.db'));
  try {
    database.exec(`
      PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
      PRAGMA wal_autocheckpoint = 4000; PRAGMA secure_delete = ON; BEGIN EXCLUSIVE`);
    const format = Number(database.prepare('PRAGMA user_version').get()?.user_version);
    if (format === 0) database.exec(SCHEMA);
    if (format < FORMAT) database.exec(`PRAGMA user_version = ${FORMAT}`);
    database.exec('COMMIT');
    if (format <= FORMAT) return database;
    database.close();
    return 'later format';
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return 'in use';
    throw error;
  }
}
