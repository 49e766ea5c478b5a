import type { EventLog } from '@greenroom/backend';
import type { EventType, StoredEvent } from '@greenroom/contracts';

const PAGE = 100;

/** The first event of each of a tenant's runs, oldest first. */
export const runStarts = (log: EventLog, tenant: string) => firstEventsOf<'RunStarted'>(log, tenant, 'run/');

/** The first event of each of a tenant's streams whose name has the prefix. */
export async function* firstEventsOf<T extends EventType>(
  log: EventLog,
  tenant: string,
  prefix: string,
): AsyncGenerator<StoredEvent<T>> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const streams = await log.streams(tenant, { prefix, after, limit: PAGE });
    if (!streams.length) return;
    yield* (await log.firstEvents<T>(tenant, streams)).filter((event) => event !== undefined);
    after = streams[PAGE - 1];
  }
}
