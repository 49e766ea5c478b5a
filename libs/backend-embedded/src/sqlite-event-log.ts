import { EventEmitter } from 'node:events';
import {
  endOfPrefix,
  EventLog,
  parseEvent,
  streamKey,
  VersionConflict,
  type ReadRange,
  type StoredLine,
  type StreamRange,
} from '@greenroom/backend';
import { consumersOf, type EventType, type StoredEvent, type Stream, type Subscriptions } from '@greenroom/contracts';
import type { InProcessBus } from './in-process-bus.ts';
import { RecentEvents } from './recent-events.ts';
import type { StoreThread } from './store-thread.ts';
import type { EventRow } from './store/tables.ts';

const IN_STREAM = 'FROM events WHERE tenant = ? AND stream = ?';
const IN_STREAMS = 'FROM events WHERE tenant = ? AND stream >= ? AND stream < ?';
const READ = `SELECT line ${IN_STREAM} AND version > ? ORDER BY version LIMIT ?`;
const LAST = `SELECT line ${IN_STREAM} ORDER BY version DESC LIMIT 1`;
const FIRSTS = `
  SELECT (SELECT line FROM events WHERE tenant = ? AND stream = value AND version = 1) FROM json_each(?) ORDER BY key`;
const BEGIN = 'INSERT OR IGNORE INTO events (tenant, stream, version, line) VALUES (?, ?, 1, ?)';
const STREAMS = `SELECT DISTINCT stream ${IN_STREAMS} AND stream > ? ORDER BY stream LIMIT ?`;
const OVERWRITE = 'UPDATE events SET line = ? WHERE tenant = ? AND stream = ? AND version = ?';
const SCAN = `
  SELECT stream, version, line FROM events WHERE tenant = ? AND (stream, version) > (?, ?)
  ORDER BY stream, version LIMIT 500`;

export class SqliteEventLog extends EventLog {
  private readonly watchers = new EventEmitter().setMaxListeners(0);
  private readonly recent = new RecentEvents();

  constructor(
    private readonly store: StoreThread,
    private readonly bus: InProcessBus,
    private readonly subscriptions: Subscriptions,
  ) {
    super();
  }

  async write(events: readonly StoredEvent[]): Promise<void> {
    const [first] = events;
    if (!first) return;
    const rows = events.map(({ line, type }): EventRow => [line, ...consumersOf(this.subscriptions, type)]);
    const position = await this.store.write('append', first.tenant, first.stream, first.version, rows);
    if (!position) throw new VersionConflict(first.stream, first.version - 1);

    this.recent.add(first, events);
    this.watchers.emit(streamKey(first));
    rows.forEach(([, ...consumers], index) => {
      for (const consumer of consumers)
        this.bus.deliver({ position: position + index, consumer, event: events[index]! });
    });
  }

  override async writeFirstEvents(events: readonly StoredEvent[]): Promise<void> {
    await this.store.write(
      'changeEach',
      BEGIN,
      events.map(({ tenant, stream, line }) => [tenant, stream, line]),
    );
  }

  async read<T extends EventType>(stream: Stream, range: ReadRange = {}) {
    const { after = 0, limit = -1 } = range;
    const events = this.recent.read(stream, range) ?? (await this.select(READ, stream, after, limit));
    return events as StoredEvent<T>[];
  }

  async last<T extends EventType>(stream: Stream) {
    const event = this.recent.last(stream) ?? (await this.select(LAST, stream))[0];
    return event as StoredEvent<T> | undefined;
  }

  async firstEvents<T extends EventType>(tenant: string, streams: string[]) {
    const lines = (await this.store.call('column', FIRSTS, tenant, JSON.stringify(streams))) as (string | null)[];
    return lines.map((line) => (line === null ? undefined : (parseEvent(line) as StoredEvent<T>)));
  }

  async streams(tenant: string, { prefix, after = '', limit }: StreamRange): Promise<string[]> {
    const from = after > prefix ? after : prefix;
    return (await this.store.call('column', STREAMS, tenant, from, endOfPrefix(prefix), after, limit)) as string[];
  }

  watch(stream: Stream, onAppend: () => void): () => void {
    this.watchers.on(streamKey(stream), onAppend);
    return () => this.watchers.off(streamKey(stream), onAppend);
  }

  async erase(tenant: string, prefix: string): Promise<void> {
    const remove = (sql: string) => this.store.write('change', sql, tenant, prefix, endOfPrefix(prefix));
    await Promise.all([
      remove(`DELETE FROM deliveries WHERE position IN (SELECT position ${IN_STREAMS})`),
      remove(`DELETE ${IN_STREAMS}`),
    ]);
    this.recent.clear();
    await this.store.call('scrub');
  }

  async overwrite(events: readonly StoredEvent[]): Promise<void> {
    const rows = events.map(({ line, tenant, stream, version }) => [line, tenant, stream, version]);
    await this.store.write('changeEach', OVERWRITE, rows);
    this.recent.clear();
    await this.store.call('scrub');
  }

  async tenantAfter(tenant: string): Promise<string | undefined> {
    const [next] = await this.store.call('column', 'SELECT min(tenant) FROM events WHERE tenant > ?', tenant);
    return (next as string | null) ?? undefined;
  }

  async *scan(tenant: string): AsyncGenerator<StoredLine[]> {
    for (let last = { stream: '', version: 0 }; ;) {
      const rows = (await this.store.call('rows', SCAN, tenant, last.stream, last.version)) as [
        string,
        number,
        string,
      ][];
      if (!rows.length) return;
      const page = rows.map(([stream, version, line]) => ({ stream, version, line }));
      last = page.at(-1)!;
      yield page;
    }
  }

  async backUp(file: string): Promise<void> {
    await this.store.call('backUp', file);
  }

  private async select(sql: string, { tenant, stream }: Stream, ...values: number[]): Promise<StoredEvent[]> {
    return ((await this.store.call('column', sql, tenant, stream, ...values)) as string[]).map(parseEvent);
  }
}
