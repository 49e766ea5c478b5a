import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Refusal } from '@greenroom/documents';

const FORMAT = 1;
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
  ) STRICT;
  PRAGMA user_version = ${FORMAT};`;

/** Opens a data folder's database for this process alone. The lock dies with the process. */
export function openDatabase(dataDir: string): DatabaseSync {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const database = new DatabaseSync(join(dataDir, 'greenroom.db'));
  try {
    database.exec(`
      PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
      PRAGMA wal_autocheckpoint = 4000; PRAGMA secure_delete = ON; BEGIN EXCLUSIVE`);
    const format = Number(database.prepare('PRAGMA user_version').get()?.user_version);
    if (format > FORMAT)
      throw new Refusal('invalid', `${dataDir} was written by a later Greenroom. Upgrade to open it.`);
    if (format === 0) database.exec(SCHEMA);
    database.exec('COMMIT');
    return database;
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error;
    throw new Refusal(
      'conflict',
      `Another Greenroom process is using ${dataDir}. Wait for it, or choose another --data-dir.`,
    );
  }
}
