import { EventEmitter } from 'node:events';
import { backup, type DatabaseSync } from 'node:sqlite';
import {
  endOfPrefix,
  EventLog,
  parseEvent,
  streamKey,
  VersionConflict,
  type ReadRange,
  type StreamRange,
} from '@greenroom/backend';
import type { EventType, StoredEvent, Stream } from '@greenroom/contracts';
import type { GroupCommit } from './group-commit.ts';
import type { InProcessBus } from './in-process-bus.ts';
import type { Delivery, Outbox } from './outbox.ts';

const IN_STREAM = 'FROM events WHERE tenant = ? AND stream = ?';
const IN_STREAMS = 'FROM events WHERE tenant = ? AND stream >= ? AND stream < ?';

export class SqliteEventLog extends EventLog {
  private readonly watchers = new EventEmitter().setMaxListeners(0);
  private readonly sql;

  constructor(
    private readonly database: DatabaseSync,
    private readonly commits: GroupCommit,
    private readonly outbox: Outbox,
    private readonly bus: InProcessBus,
  ) {
    super();
    this.sql = {
      insert: database.prepare('INSERT OR IGNORE INTO events (tenant, stream, version, line) VALUES (?, ?, ?, ?)'),
      read: database.prepare(`SELECT line ${IN_STREAM} AND version > ? ORDER BY version LIMIT ?`),
      last: database.prepare(`SELECT line ${IN_STREAM} ORDER BY version DESC LIMIT 1`),
      streams: database.prepare(`
        SELECT DISTINCT stream ${IN_STREAMS} AND stream > ?
        ORDER BY stream LIMIT ?`),
    };
  }

  async write(events: readonly StoredEvent[]): Promise<void> {
    const [first] = events;
    if (!first) return;
    const deliveries = await this.commits.write(() => this.insert(events));
    if (!deliveries) throw new VersionConflict(first.stream, first.version - 1);
    this.watchers.emit(streamKey(first));
    for (const delivery of deliveries) this.bus.deliver(delivery);
  }

  private insert(events: readonly StoredEvent[]): Delivery[] | undefined {
    const deliveries: Delivery[] = [];
    for (const event of events) {
      const { changes, lastInsertRowid } = this.sql.insert.run(event.tenant, event.stream, event.version, event.line);
      // Streams have no gaps, so only a commit's first event can clash, and nothing is left to undo.
      if (!changes) return undefined;
      deliveries.push(...this.outbox.add(Number(lastInsertRowid), event));
    }
    return deliveries;
  }

  async read<T extends EventType>({ tenant, stream }: Stream, { after = 0, limit = -1 }: ReadRange = {}) {
    return this.sql.read
      .all(tenant, stream, after, limit)
      .map((row) => parseEvent(row.line as string) as StoredEvent<T>);
  }

  async last<T extends EventType>({ tenant, stream }: Stream) {
    const row = this.sql.last.get(tenant, stream);
    return row && (parseEvent(row.line as string) as StoredEvent<T>);
  }

  async streams(tenant: string, { prefix, after = '', limit }: StreamRange): Promise<string[]> {
    const from = after > prefix ? after : prefix;
    return this.sql.streams.all(tenant, from, endOfPrefix(prefix), after, limit).map((row) => row.stream as string);
  }

  watch(stream: Stream, nudge: () => void): () => void {
    this.watchers.on(streamKey(stream), nudge);
    return () => this.watchers.off(streamKey(stream), nudge);
  }

  erase(tenant: string, prefix: string): Promise<void> {
    const run = (sql: string) => this.database.prepare(sql).run(tenant, prefix, endOfPrefix(prefix));
    return this.commits.wipe(() => {
      run(`DELETE FROM deliveries WHERE position IN (SELECT position ${IN_STREAMS})`);
      run(`DELETE ${IN_STREAMS}`);
    });
  }

  async backUp(file: string): Promise<void> {
    await backup(this.database, file);
  }
}
