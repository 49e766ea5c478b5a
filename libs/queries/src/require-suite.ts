import type { EventLog } from '@greenroom/backend';
import { suiteStream } from '@greenroom/contracts';
import { Refusal } from '@greenroom/errors';

/** Refuses an unknown suite, so that a query about it gives 404 and not an empty list. */
export async function requireSuite(log: EventLog, tenant: string, suiteId: string): Promise<void> {
  if (!(await log.last(suiteStream(tenant, suiteId)))) throw new Refusal('not_found', `There is no suite ${suiteId}.`);
}
