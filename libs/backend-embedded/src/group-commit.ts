import type { DatabaseSync } from 'node:sqlite';

interface Write {
  run(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Puts all the writes of one turn of the event loop in one transaction, so that they share one fsync. */
export class GroupCommit {
  private waiting: Write[] = [];

  constructor(
    private readonly database: DatabaseSync,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** Resolves once the write is durable. An error from `run` undoes the whole group, so return expected failures. */
  write<T>(run: () => T): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.waiting.push({ run, resolve, reject }) === 1) setImmediate(() => this.flush());
    });
  }

  /** For removals that must leave no trace: the write-ahead log would keep earlier images of their pages. */
  async wipe(remove: () => void): Promise<void> {
    await this.write(remove);
    this.database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  flush(): void {
    const group = this.waiting;
    this.waiting = [];
    if (!group.length) return;
    try {
      const results = this.transact(group);
      group.forEach((write, index) => write.resolve(results[index]));
    } catch (error) {
      for (const write of group) write.reject(error);
      if (this.database.isOpen) this.onFailure(error);
    }
  }

  private transact(group: Write[]): unknown[] {
    this.database.exec('BEGIN');
    try {
      const results = group.map((write) => write.run());
      this.database.exec('COMMIT');
      return results;
    } finally {
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
    }
  }
}
