import type { NatsConnection, Subscription } from '@nats-io/transport-node';
import type { Stream } from '@greenroom/contracts';
import { flushed } from './connect.ts';
import { nudgeSubject } from './subjects.ts';

/** Tells every process's watchers that a stream has grown. A stream's watchers in one process share a subscription. */
export class Nudges {
  private readonly watched = new Map<string, { subscription: Subscription; watchers: Set<() => void> }>();

  constructor(private readonly nats: NatsConnection) {}

  send(stream: Stream): void {
    if (!this.nats.isClosed()) this.nats.publish(nudgeSubject(stream));
  }

  watch(stream: Stream, nudge: () => void): () => void {
    const subject = nudgeSubject(stream);
    const { subscription, watchers } = this.watched.get(subject) ?? this.subscribe(subject);
    watchers.add(nudge);
    return () => {
      if (!watchers.delete(nudge) || watchers.size) return;
      subscription.unsubscribe();
      this.watched.delete(subject);
    };
  }

  private subscribe(subject: string) {
    const watchers = new Set<() => void>();
    const callback = () => watchers.forEach((nudge) => nudge());
    const entry = { subscription: this.nats.subscribe(subject, { callback }), watchers };
    this.watched.set(subject, entry);
    // The stream may grow before the server knows of the subscription.
    void flushed(this.nats).then(callback);
    return entry;
  }
}
