import type { NatsConnection, Subscription } from '@nats-io/transport-node';
import type { Stream } from '@greenroom/contracts';
import { flushed } from './connect.ts';
import { appendSubject } from './subjects.ts';

/** Tells every process's watchers that a stream has grown. A stream's watchers in one process share a subscription. */
export class AppendNotifications {
  private readonly watched = new Map<string, { subscription: Subscription; watchers: Set<() => void> }>();

  constructor(private readonly nats: NatsConnection) {}

  send(stream: Stream): void {
    if (!this.nats.isClosed()) this.nats.publish(appendSubject(stream));
  }

  watch(stream: Stream, onAppend: () => void): () => void {
    const subject = appendSubject(stream);
    const { subscription, watchers } = this.watched.get(subject) ?? this.subscribe(subject);
    watchers.add(onAppend);
    return () => {
      if (!watchers.delete(onAppend) || watchers.size) return;
      subscription.unsubscribe();
      this.watched.delete(subject);
    };
  }

  private subscribe(subject: string) {
    const watchers = new Set<() => void>();
    const callback = () => watchers.forEach((onAppend) => onAppend());
    const entry = { subscription: this.nats.subscribe(subject, { callback }), watchers };
    this.watched.set(subject, entry);
    // An append may happen before the server has registered the subscription, so notify once when it has.
    void flushed(this.nats).then(callback);
    return entry;
  }
}
