import { EMPTY, headOf } from '@greenroom/backend';
import type { EventType, Head, StoredEvent, Stream } from '@greenroom/contracts';
import { Damage } from './damage.ts';

/** The stream's head after the event, if that is the next link of its hash chain. */
export function linked(head: Head, event: StoredEvent): Head {
  const { stream, version, previous } = event;
  if (version !== head.version + 1)
    throw new Damage(`${stream} has event ${version} where event ${head.version + 1} belongs.`);
  if (previous !== head.hash)
    throw new Damage(`The hash chain of ${stream} breaks between events ${head.version} and ${version}.`);
  return headOf(event);
}

/** Reads streams that follow one another, and checks each one's hash chain on the way. */
export class Chains {
  private next?: Promise<IteratorResult<StoredEvent>>;

  constructor(private readonly events: AsyncIterator<StoredEvent>) {}

  /** Gives nothing if another stream comes next. */
  async *read<T extends EventType>({ stream }: Pick<Stream, 'stream'>): AsyncGenerator<StoredEvent<T>> {
    let head = EMPTY;
    for (let event = await this.peek(); event?.stream === stream; event = await this.peek()) {
      // Its hash is only a claim, so it could hide a step or a result from a seal.
      if (event.type === 'EventErased' && !/^(plan|scenario)\//.test(stream))
        throw new Damage(`Event ${event.version} of ${stream} has been erased.`);
      head = linked(head, event);
      this.next = undefined;
      yield event as StoredEvent<T>;
    }
  }

  async end(): Promise<void> {
    const extra = await this.peek();
    if (extra) throw new Damage(`Event ${extra.version} of ${extra.stream} is out of place.`);
  }

  private async peek(): Promise<StoredEvent | undefined> {
    const { done, value } = await (this.next ??= this.events.next());
    return done ? undefined : value;
  }
}
