import type { EventLog } from '@greenroom/backend';
import { suiteStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

/** Refuses an unknown or erased suite, so that a query about it gives 404 and not an empty list. */
export async function requireSuite(log: EventLog, tenant: string, suiteId: string): Promise<void> {
  const last = await log.last(suiteStream(tenant, suiteId));
  if (!last || last.type === 'SuiteErased') throw new Refusal('not_found', `There is no suite ${suiteId}.`);
}
