import { hash } from 'node:crypto';
import type { EventLog } from '@greenroom/backend';
import type { StoredEvent, Stream } from '@greenroom/contracts';
import type { SavedScenario } from '@greenroom/definitions';

const STREAMS_AT_ONCE = 1000;

export const contentIdOf = (scenario: SavedScenario): string => hash('sha256', JSON.stringify(scenario)).slice(0, 32);

/** The events of one tenant's content streams, in the same order, a page at a time. `instead` may stand in for one that is gone. */
export async function* contentPages(
  log: EventLog,
  streams: Stream[],
  instead?: (index: number) => Promise<StoredEvent | undefined>,
): AsyncGenerator<StoredEvent[]> {
  for (let first = 0; first < streams.length; first += STREAMS_AT_ONCE) {
    const names = streams.slice(first, first + STREAMS_AT_ONCE).map(({ stream }) => stream);
    const page: StoredEvent[] = [];
    for (const found of await log.firstEvents(streams[first]!.tenant, names)) {
      const event = found ?? (await instead?.(first + page.length));
      if (!event) throw new Error(`The log has lost ${names[page.length]}.`);
      page.push(event);
    }
    yield page;
  }
}

/** Nothing for a content that is not there, or that an opened export marks as erased. */
export async function findContents(log: EventLog, streams: Stream[]): Promise<(SavedScenario | undefined)[]> {
  const names = streams.map(({ stream }) => stream);
  const events = streams[0] ? await log.firstEvents(streams[0].tenant, names) : [];
  return events.map((event) => (event?.type === 'ScenarioStored' ? event.data.scenario : undefined));
}

export async function readContents(log: EventLog, streams: Stream[]): Promise<SavedScenario[]> {
  const scenarios: SavedScenario[] = [];
  for await (const page of contentPages(log, streams))
    scenarios.push(...(page as StoredEvent<'ScenarioStored'>[]).map(({ data }) => data.scenario));
  return scenarios;
}
