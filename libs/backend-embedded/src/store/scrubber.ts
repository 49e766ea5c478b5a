import type { DatabaseSync } from 'node:sqlite';

/** Rewriting holds up every other read and write, so a larger database is left to its operator. */
const MAX_REWRITTEN_BYTES = 100 * 2 ** 20;
/** An erasure is several removals, and retention makes many erasures in a row. One rewrite serves them all. */
const QUIET_MS = 1000;

/**
 * Removes the copies of erased rows that `secure_delete` misses. The write-ahead log keeps old pages, and when SQLite
 * moves a row to another page, it may leave the old bytes in the first page's free space.
 */
export class Scrubber {
  private readonly database: DatabaseSync;
  private due?: NodeJS.Timeout;

  constructor(database: DatabaseSync) {
    this.database = database;
  }

  afterErasure(): void {
    this.emptyWriteAheadLog();
    clearTimeout(this.due);
    this.due = setTimeout(() => this.rewriteIfDue(), QUIET_MS);
  }

  rewriteIfDue(): void {
    if (!this.due) return;
    clearTimeout(this.due);
    try {
      const size = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
      if (Number(this.database.prepare(size).get()?.bytes) <= MAX_REWRITTEN_BYTES) this.database.exec('VACUUM');
      this.emptyWriteAheadLog();
      this.due = undefined;
    } catch {
      // A failed rewrite, as on a full disk, changes nothing. The next erasure, or closing, tries again.
    }
  }

  private emptyWriteAheadLog(): void {
    this.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }
}
