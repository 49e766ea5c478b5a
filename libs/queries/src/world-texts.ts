// A world's code and starting state are each stored once, under their hash, in pieces that any store can hold.
import { LRUCache } from 'lru-cache';
import { beginStream, streamKey, type EventLog } from '@greenroom/backend';
import {
  idOf,
  openedScenarioStream,
  sandboxStateStream,
  worldTextStream,
  type Cause,
  type NewEvent,
  type StoredEvent,
  type Stream,
} from '@greenroom/contracts';
import { WorldText, type WorldTexts } from '@greenroom/worlds';

const PIECE_LENGTH = 2 ** 20;

export async function storeWorldText(log: EventLog, stream: Stream, { text }: WorldText, cause: Cause): Promise<void> {
  if (await log.last(stream)) return;
  const pieces: NewEvent[] = [];
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = from + PIECE_LENGTH;
    // Half a character is not valid text.
    if ((text.codePointAt(to - 1) ?? 0) > 0xffff) to++;
    pieces.push({ type: 'WorldTextStored', data: { text: text.slice(from, to) } });
  }
  await beginStream(log, stream, pieces, cause);
}

/** Nothing, unless the events hold the very text that the id names. */
export function worldTextIn(id: string, events: readonly StoredEvent[]): WorldText | undefined {
  const found = new WorldText(events.map(({ type, data }) => (type === 'WorldTextStored' ? data.text : '\0')).join(''));
  return found.id === id ? found : undefined;
}

/** Shared by all services in a process, since a parsed state is large. Nothing stays long after it was erased. */
const cache = new LRUCache<string, Promise<WorldText>>({
  max: 64,
  maxSize: 96 * 2 ** 20,
  ttl: 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

export function readWorldText(log: EventLog, stream: Stream, id: string): Promise<WorldText> {
  const key = streamKey(stream);
  const cached = cache.get(key);
  if (cached) return cached;
  const reading = log.read(stream).then((events) => {
    const found = worldTextIn(id, events);
    if (!found) throw new Error(`The log has lost ${stream.stream}.`);
    // Setting the same promise again would not change its size.
    cache.set(key, Promise.resolve(found), { size: found.text.length });
    return found;
  });
  cache.set(key, reading, { size: 1 });
  reading.catch(() => cache.delete(key));
  return reading;
}

type RunStarted = StoredEvent<'RunStarted'>;

/** A run that came in an export has its own copy of each of the suite's texts. */
export function suiteTextStreamOf(started: RunStarted, id: string): Stream {
  const stream = worldTextStream(started.tenant, started.data.run.suiteId, id);
  return started.signer ? openedScenarioStream(idOf(started), stream) : stream;
}

export const worldTextsOf = (log: EventLog, started: RunStarted): WorldTexts => ({
  owner: started.tenant,
  ofSuite: (id) => readWorldText(log, suiteTextStreamOf(started, id), id),
  ofRun: (id) => readWorldText(log, sandboxStateStream(started.tenant, idOf(started), id), id),
});
