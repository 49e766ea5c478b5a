import { headOf, type EventLog } from '@greenroom/backend';
import type { AttemptEvent } from '@greenroom/connectors';
import {
  addUsage,
  type AttemptEventType,
  type Cause,
  type Head,
  type NewEvent,
  type Role,
  type StoredEvent,
  type Stream,
  type Tokens,
  type Usage,
} from '@greenroom/contracts';
import type { RequestRecorder } from '@greenroom/model-requests';
import { Redactor, type Call } from '@greenroom/models';
import { withoutSecrets } from './redaction.ts';
import { conversationOf, evolve, type Conversation } from './state.ts';

/** What a model or connector is given to make one paid call with. */
export type PaidCall = Call & { meter: Tokens; signal: AbortSignal };

/** A conversation's state and its record. Steps wait until the next call is due, and then share one commit. */
export class Journal {
  readonly state: Conversation;
  /** By the calls made through this journal, failed ones included. */
  spent: Usage = {};
  /** Knows the secrets that must stay out of the record. */
  redactor = new Redactor([]);
  private staged: NewEvent[] = [];
  private written: Promise<{ head: Head }>;
  private readonly spentEarlier: Usage;
  private readonly startedAt: number;
  private readonly requests?: RequestRecorder;

  /** Without `openRecorder`, the requests to models are not kept. */
  constructor(
    private readonly log: EventLog,
    private readonly stream: Stream,
    private readonly cause: Cause,
    earlier: StoredEvent[],
    openRecorder?: (events: readonly AttemptEvent[]) => RequestRecorder,
  ) {
    const [first, last] = [earlier[0], earlier.at(-1)];
    this.state = conversationOf(earlier as StoredEvent<AttemptEventType>[]);
    this.requests = openRecorder?.(this.state.events);
    this.spentEarlier = this.state.usage;
    this.written = Promise.resolve({ head: headOf(last) });
    // The time during which no process held the conversation is no part of its duration.
    this.startedAt = performance.now() - (first && last ? Date.parse(last.time) - Date.parse(first.time) : 0);
  }

  record(...events: AttemptEvent[]): void {
    for (const event of withoutSecrets(events, this.redactor, this.state)) {
      evolve(this.state, event);
      this.staged.push(this.withRequests(event));
    }
  }

  /** Resolves when all that was recorded is durable, with the stream's `last` event. After one commit fails, all do. */
  commit(last?: NewEvent): Promise<unknown> {
    const events = last ? [...this.staged, this.withRequests(last)] : this.staged;
    if (events.length) {
      const textsStored = this.requests?.textsStored();
      const ready = textsStored ? Promise.all([this.written, textsStored]).then(([written]) => written) : this.written;
      this.written = ready.then(({ head }) => this.log.append(this.stream, head, events, this.cause));
    }
    this.staged = [];
    return this.written;
  }

  /** Commits, and then makes a paid call. */
  async call<T>(role: Role, signal: AbortSignal, work: (call: PaidCall) => Promise<T>): Promise<[T, Tokens]> {
    // An attempt's opening needs no commit before the customer's first call: if it is lost, no finished call is
    // repeated.
    const hasSteps = this.state.events.some(({ type }) => type !== 'AttemptStarted' && type !== 'WorldOpened');
    if (role === 'agent' || hasSteps) await this.commit();
    signal.throwIfAborted();
    const meter = { calls: 0, input: 0, output: 0 };
    const onRequest: Call['onRequest'] = (sent) => this.requests?.add(role, sent);
    try {
      return [await work({ role, meter, signal, onRequest }), meter];
    } finally {
      this.spent = addUsage(this.spent, { [role]: meter });
    }
  }

  totals(): { usage: Usage; durationMs: number } {
    const durationMs = Math.max(0, Math.round(performance.now() - this.startedAt));
    return { usage: addUsage(this.spentEarlier, this.spent), durationMs };
  }

  /**
   * A call's requests go in the step that has its tokens, so they need no commit. The ending takes those of a failed
   * call.
   */
  private withRequests(event: NewEvent): NewEvent {
    const takesThem = event.type === 'ConversationEnded' || ('tokens' in event.data && event.data.tokens);
    const requests = takesThem && this.requests?.take();
    return requests ? ({ type: event.type, data: { ...event.data, requests } } as NewEvent) : event;
  }
}
