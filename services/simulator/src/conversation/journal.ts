import { headOf, type EventLog } from '@greenroom/backend';
import type { AttemptEvent } from '@greenroom/connectors';
import {
  addUsage,
  type AttemptEventType,
  type Cause,
  type Head,
  type Role,
  type StoredEvent,
  type Stream,
  type Tokens,
  type Usage,
} from '@greenroom/contracts';
import { conversationOf, evolve, type Conversation } from './state.ts';

type Append = (after: Head, events: AttemptEvent[]) => Promise<{ head: Head }>;

/** A conversation's state and its record. Steps wait until the next call is due, and then share one commit. */
export class Journal {
  readonly state: Conversation;
  private staged: AttemptEvent[] = [];
  private written: Promise<{ head: Head }>;
  private unrecorded: Usage = {};
  private readonly startedAt: number;

  constructor(
    earlier: StoredEvent<AttemptEventType>[],
    private readonly append: Append,
  ) {
    const [first, last] = [earlier[0], earlier.at(-1)];
    this.state = conversationOf(earlier);
    this.written = Promise.resolve({ head: headOf(last) });
    // The time during which no process held the conversation is no part of its duration.
    this.startedAt = performance.now() - (first && last ? Date.parse(last.time) - Date.parse(first.time) : 0);
  }

  static async open(log: EventLog, stream: Stream, cause: Cause): Promise<Journal> {
    const earlier = await log.read<AttemptEventType>(stream);
    return new Journal(earlier, (after, events) => log.append(stream, after, events, cause));
  }

  record(...events: AttemptEvent[]): void {
    for (const event of events) evolve(this.state, event);
    this.staged.push(...events);
  }

  /** Resolves when all that was recorded is durable. After one commit fails, all do. */
  commit(): Promise<unknown> {
    const events = this.staged;
    if (events.length) this.written = this.written.then(({ head }) => this.append(head, events));
    this.staged = [];
    return this.written;
  }

  /** Commits, and then makes a paid call. What a failed call spent is in no step, but still counts. */
  async call<T>(role: Role, signal: AbortSignal, work: (meter: Tokens) => Promise<T>): Promise<[T, Tokens]> {
    // The start alone is not worth a commit: losing it repeats no call that the log would have saved.
    if (role === 'agent' || this.state.events.length > 1) await this.commit();
    signal.throwIfAborted();
    const meter = { calls: 0, input: 0, output: 0 };
    try {
      return [await work(meter), meter];
    } catch (error) {
      this.unrecorded = addUsage(this.unrecorded, { [role]: meter });
      throw error;
    }
  }

  totals(): { usage: Usage; durationMs: number } {
    const durationMs = Math.max(0, Math.round(performance.now() - this.startedAt));
    return { usage: addUsage(this.state.usage, this.unrecorded), durationMs };
  }
}
