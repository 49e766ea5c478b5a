import type { EventLog } from '@greenroom/backend';
import type { StoredEvent } from '@greenroom/contracts';

const PAGE = 100;

/** The first event of each of a tenant's runs, oldest first. */
export async function* runStarts(log: EventLog, tenant: string): AsyncGenerator<StoredEvent<'RunStarted'>> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const streams = await log.streams(tenant, { prefix: 'run/', after, limit: PAGE });
    if (!streams.length) return;
    yield* (await log.firstEvents<'RunStarted'>(tenant, streams)).filter((event) => event !== undefined);
    after = streams[PAGE - 1];
  }
}
