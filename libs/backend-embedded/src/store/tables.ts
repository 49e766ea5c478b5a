import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';

/** An event's line, and the consumers that it is owed to. */
export type EventRow = [line: string, ...consumers: string[]];

/**
 * Statements on the database. Each kind of call is one method, so that it crosses from the main thread as one message.
 */
export class Tables {
  private readonly database: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();

  constructor(database: DatabaseSync) {
    this.database = database;
  }

  /** Each row's first column. */
  column(sql: string, ...values: SQLInputValue[]): unknown[] {
    return this.rows(sql, ...values).map(([value]) => value);
  }

  rows(sql: string, ...values: SQLInputValue[]): unknown[][] {
    return this.prepared(sql).all(...values) as unknown as unknown[][];
  }

  /** Says how many rows it changed. */
  change(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.prepared(sql).run(...values).changes);
  }

  /** Runs the statement once for each row of values. */
  changeEach(sql: string, rows: SQLInputValue[][]): void {
    for (const values of rows) this.change(sql, ...values);
  }

  /**
   * Stores events from `version` on with the deliveries that they owe, so that a crash loses none.
   * Gives the first one's position, or 0 if the stream already has that version.
   */
  append(tenant: string, stream: string, version: number, events: EventRow[]): number {
    const insert = this.prepared('INSERT OR IGNORE INTO events (tenant, stream, version, line) VALUES (?, ?, ?, ?)');
    let first = 0;
    for (const [index, [line, ...consumers]] of events.entries()) {
      const { changes, lastInsertRowid: position } = insert.run(tenant, stream, version + index, line);
      // Streams have no gaps, so only a commit's first event can clash, and nothing is left to undo.
      if (!changes) return 0;
      first ||= Number(position);
      for (const consumer of consumers)
        this.change('INSERT OR IGNORE INTO deliveries VALUES (?, ?)', position, consumer);
    }
    return first;
  }

  private prepared(sql: string): StatementSync {
    let statement = this.statements.get(sql);
    if (!statement) this.statements.set(sql, (statement = this.database.prepare(sql, { returnArrays: true })));
    return statement;
  }
}
