import type { StoredEvent } from '@greenroom/contracts';

/** How one kind of stream is shown live. */
export interface Feed {
  /** One line of JSON. */
  data(event: StoredEvent): string;
  /** The feed ends when one of these is the stream's last event. */
  endsAt: StoredEvent['type'][];
}

/** The SSE frames of the events past version `after`, up to `until`. */
export interface Frames {
  after: number;
  until: number;
  bytes: Buffer;
}

export const framesOf = (feed: Feed, after: number, events: readonly StoredEvent[]): Frames => ({
  after,
  until: after + events.length,
  bytes: Buffer.from(events.map((event) => `id: ${event.version}\ndata: ${feed.data(event)}\n\n`).join('')),
});
