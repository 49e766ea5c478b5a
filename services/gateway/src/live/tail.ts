import { EventEmitter } from 'node:events';
import type { EventLog } from '@greenroom/backend';
import type { StoredEvent, Stream } from '@greenroom/contracts';
import { framesOf, type Feed, type Frames } from './feed.ts';

/**
 * Follows one stream for all who watch it, so that an event is read and framed once. It keeps only the latest frames.
 */
export class Tail extends EventEmitter<{ grown: []; error: [unknown] }> {
  watchers = 0;
  latest?: Frames;
  failed = false;
  private readonly closed = new AbortController();

  constructor(
    log: EventLog,
    stream: Stream,
    feed: Feed,
    public last: StoredEvent | undefined,
  ) {
    super();
    this.setMaxListeners(0);
    this.follow(log, stream, feed).catch((error: unknown) => {
      this.failed = true;
      if (this.listenerCount('error')) this.emit('error', error);
    });
  }

  close(): void {
    this.closed.abort();
  }

  private async follow(log: EventLog, stream: Stream, feed: Feed): Promise<void> {
    for await (const events of log.follow(stream, this.last?.version ?? 0, this.closed.signal)) {
      this.latest = framesOf(feed, this.last?.version ?? 0, events);
      this.last = events.at(-1);
      this.emit('grown');
    }
  }
}
