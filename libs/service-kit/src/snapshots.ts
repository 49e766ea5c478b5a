import { headOf, sortable, type Collection, type DocumentStore, type EventLog } from '@greenroom/backend';
import { SNAPSHOTS, type Head, type Stream } from '@greenroom/contracts';
import type { Logger } from './logger.ts';

export interface Folded<State> {
  state: State;
  head: Head;
}

/** How one kind of state is written as JSON. */
export interface SnapshotFormat<State, Packed> {
  /** Raise it when the fold or the packed form changes. Snapshots of any other version are ignored. */
  version: number;
  /** Whether earlier snapshots are kept too, so that an old state is as cheap to load as the latest. */
  keepsHistory: boolean;
  pack: (state: State) => Packed;
  unpack: (packed: Packed, stream: Stream) => State | Promise<State>;
}

/**
 * Stored copies of folded states. The log stays the truth: a snapshot is used only if the log has the very event that
 * it ends at, and one that is missing or unreadable only costs a longer fold. A size is that of the JSON.
 */
export class Snapshots<State, Packed = unknown> {
  private readonly collection: Collection<{ head: Head; size: number; packed: Packed }> = SNAPSHOTS;
  private lastWrite = 0;

  constructor(
    private readonly log: EventLog,
    private readonly documents: DocumentStore,
    private readonly logger: Logger,
    private readonly format: SnapshotFormat<State, Packed>,
  ) {}

  /** The latest snapshot at or before the version. */
  async nearest(stream: Stream, version: number): Promise<(Folded<State> & { size: number }) | undefined> {
    const after = version < Infinity ? this.keyOf(stream, version + 1) : undefined;
    const query = { prefix: this.prefixOf(stream), after, descending: true, limit: 1 };
    const [found] = await this.documents.list(stream.tenant, this.collection, query);
    if (!found) return undefined;
    const { head, size, packed } = found.value;
    const [event] = await this.log.read(stream, { after: head.version - 1, limit: 1 });
    if (headOf(event).hash !== head.hash) return undefined;
    try {
      return { state: await this.format.unpack(packed, stream), head, size };
    } catch (error) {
      this.logger.warn({ err: error, ...stream }, 'a snapshot could not be used');
      return undefined;
    }
  }

  /** Copies the state at once, so that the caller may go on changing it. `written` never rejects. */
  save(stream: Stream, { state, head }: Folded<State>): { size: number; written: Promise<unknown> } {
    const packed = this.format.pack(state);
    const size = JSON.stringify(packed).length;
    // The document's version is a time that always rises, so that it replaces whatever has its key.
    this.lastWrite = Math.max(Date.now(), this.lastWrite + 1);
    const document = { key: this.keyOf(stream, head.version), version: this.lastWrite, value: { head, size, packed } };
    const written = this.documents
      .put(stream.tenant, this.collection, document)
      .catch((error: unknown) => this.logger.warn({ err: error, ...stream }, 'a snapshot could not be saved'));
    return { size, written };
  }

  private prefixOf({ stream }: Stream): string {
    return `${stream}/v${this.format.version}/`;
  }

  private keyOf(stream: Stream, version: number): string {
    return this.prefixOf(stream) + (this.format.keepsHistory ? sortable(version) : 'latest');
  }
}
